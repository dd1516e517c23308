/** What Python tells the shell. `interface` is `INTERFACE` in contents.py. */
interface Manifest {
  title: string;
  description: string;
  size: [number, number];
  stride: number;
  isSized: boolean;
  ground: string;
  scheme: "light" | "dark" | "clear";
  canCut: boolean;
  follows: boolean;
  keys: { key: string; label: string; number: number; release: number | null }[];
  sliders: SliderSpec[];
  interface: {
    request: number;
    end: number;
    wantedEnd: number;
    code: Record<string, number>;
    commands: string[];
    pointers: number;
    done: number;
    again: number;
    needsMemory: number;
    crowded: number;
  };
}

interface SliderSpec {
  label: string;
  steps: number;
  moves: boolean;
  low: number[];
  high: number[];
}

/** player.css, which element.html puts in. */
declare const STYLE: string;

interface Window {
  pliant?: { players?: Promise<Player>[] };
}
