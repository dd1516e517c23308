"""A camera that follows a textured blob, in pygame or pygame-ce. Drag it; the wheel zooms."""

import numpy as np
import pygame

import pliant

world = pliant.World(bounds=(0, 0, 3000, 900))
world.add_obstacle([(0, 450), (900, 780), (1400, 740), (2000, 900), (0, 900)])
squares = np.indices((6, 6)).sum(axis=0) % 2
picture = np.array([(255, 190, 72), (240, 90, 90)], np.uint8)[squares]  # or a file's name
blob = pliant.Blob(world, (150, 350), 70, style={"image": picture})

screen, clock = pygame.display.set_mode((800, 600), pygame.RESIZABLE), pygame.time.Clock()
camera = pliant.draw.Camera(screen.get_size(), center=blob.center)
grab, running = None, True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.MOUSEWHEEL:
            camera.zoom = np.clip(camera.zoom * 1.1**event.y, 0.3, 4)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
            grab = world.grab(camera.to_world(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1 and grab:
            grab.release()
            grab = None

    seconds = clock.tick(60) / 1000
    camera.size = screen.get_size()
    if grab:
        grab.move_to(camera.to_world(pygame.mouse.get_pos()))
    else:
        camera.follow(blob, seconds, within=world.bounds)
    world.advance(seconds)
    pliant.draw.pygame(screen, world, camera=camera, background="#171b2b")
    pygame.display.flip()
