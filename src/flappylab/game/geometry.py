"""Sizes in pixels. x grows to the right, y downwards; a position is a sprite's top-left corner."""

SCREEN_WIDTH, SCREEN_HEIGHT = 288, 512
PIXEL_SCREEN_HEIGHT = 404
GROUND_Y = SCREEN_HEIGHT * 0.79

BIRD_X, BIRD_WIDTH, BIRD_HEIGHT = 57, 34, 24
FLAP_SPEED, TOP_SPEED = -9, 10
HIGHEST_Y = -92  # the top of a flap from y = -47, the last place where one counts
SPEEDS = TOP_SPEED - FLAP_SPEED + 1

PIPE_WIDTH, PIPE_HEIGHT = 52, 320
PIPE_SPEED = 4
GAP, NARROWEST_GAP, WIDEST_GAP = 100, 30, 200

FRAME_SIDE = 80
FEATURES, RAYS = 12, 180
