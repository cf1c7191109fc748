"""Pixel art on a small Surface, shown through the GPU in a window of any size. Click for a shockwave."""

import pygame
from scenery import tiles

import shadeloom as sl
from shadeloom import fx

pygame.init()
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
pygame.display.set_mode((960, 540), pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE)
frame = pygame.image.frombytes(tiles(320, 180).tobytes(), (320, 180), "RGBA")
clock = pygame.time.Clock()

waves, scale = fx.Shockwaves("fire", filter="nearest"), fx.Scale()
look = waves | fx.Bloom() | scale | fx.Vignette()
look.warm_up(frame, sl.Screen())

while not pygame.event.get(pygame.QUIT):
    now = pygame.time.get_ticks() / 1000
    for event in pygame.event.get():
        if event.type == pygame.MOUSEBUTTONDOWN:
            center = scale.to_frame(event.pos, frame.get_size(), pygame.display.get_window_size())
            waves.add(center, time=now, speed=200, width=36, amplitude=7)
    look.apply(frame, out=sl.Screen(), time=now)
    pygame.display.flip()
    clock.tick(60)
