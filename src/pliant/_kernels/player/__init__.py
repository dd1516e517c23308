"""Does for a web page what Python does round the step: input, the timeline's cues, and memory."""
