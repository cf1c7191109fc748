"""A moderngl texture onto the window, with no pixel leaving the GPU. Click for a shockwave."""

import moderngl
import pygame
from scenery import tiles

from shadeloom import fx

pygame.init()
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
pygame.display.set_mode((800, 480), pygame.OPENGL | pygame.DOUBLEBUF)
context = moderngl.create_context()
world = context.texture((800, 480), 4, tiles(800, 480)[::-1].tobytes())  # in GL the bottom row is first
clock = pygame.time.Clock()

waves = fx.Shockwaves("fire")
look = fx.HeatHaze() | waves

while not pygame.event.get(pygame.QUIT):
    for event in pygame.event.get():
        if event.type == pygame.MOUSEBUTTONDOWN:
            waves.add(event.pos)
    look.apply(world, out=context.screen, time=pygame.time.get_ticks() / 1000)
    pygame.display.flip()
    clock.tick(60)
