"""A plain pygame window. Click for a shockwave."""

import pygame
from scenery import tiles

from shadeloom import fx

pygame.init()
screen = pygame.display.set_mode((800, 480))
world = pygame.image.frombytes(tiles(800, 480).tobytes(), (800, 480), "RGBA").convert()
hud = pygame.font.Font(None, 32).render("Click anywhere", True, "white")
clock = pygame.time.Clock()

waves = fx.Shockwaves("fire")
look = waves | fx.Vignette()

while not pygame.event.get(pygame.QUIT):
    now = pygame.time.get_ticks() / 1000
    for event in pygame.event.get():
        if event.type == pygame.MOUSEBUTTONDOWN:
            waves.add(event.pos, time=now)
    screen.blit(world, (0, 0))
    look.apply(screen, out=screen, time=now)
    screen.blit(hud, (16, 16))  # drawn after the effects, so they leave it alone
    pygame.display.flip()
    clock.tick(60)
