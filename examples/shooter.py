"""A small shooter. Arrow keys fly and space fires; it plays itself until a key is pressed."""

import math
import random
from dataclasses import dataclass

import numpy as np
import pygame
import shooter_art as art
from pygame import Vector2

import shadeloom as sl
from shadeloom import fx

WIDTH, HEIGHT = SIZE = (960, 540)
FIRE, ICE = 0, 1  # rows of the gradient map
BURN = 0.9  # seconds


@dataclass
class Raider:
    position: Vector2
    phase: float
    health: int = 2
    hit_at: float = -1.0


@dataclass
class Explosion:
    center: Vector2
    time: float
    row: int
    embers: np.ndarray  # their velocities


class Game:
    def __init__(self):
        self.sky, self.ship_art, self.raider_art = art.space(SIZE), art.ship(), art.raider()
        self.glass_bend, self.glass_art = art.stained_glass(110)
        self.font = pygame.font.Font(None, 34)
        self.ship, self.raiders, self.shots, self.explosions = Vector2(WIDTH / 2, HEIGHT - 70), [], [], []
        self.now = self.next_shot = self.next_raider = 0.0
        self.score, self.lives, self.autopilot = 0, 3, True

        # One hidden layer bends the picture, and another says where it burns.
        self.bends, self.burns, self.waves = sl.Layer(SIZE), sl.Layer(SIZE), fx.Shockwaves()
        self.look = (
            fx.Displace(self.bends)
            | self.waves
            | fx.GradientMap(["fire", "ice"], self.burns)
            | fx.Bloom(0.5)
            | fx.Vignette()
        )
        self.flash = fx.Flash("white", 0.9)

    def explode(self, center, row):
        self.waves.add(center, time=self.now, speed=420, width=80, amplitude=22, duration=BURN)
        self.explosions.append(Explosion(Vector2(center), self.now, row, np.random.normal(0, 95, (26, 2))))

    def update(self, seconds):
        self.now += seconds
        steer, firing = self.controls()
        self.ship += steer * 430 * seconds
        self.ship.update(min(max(self.ship.x, 30), WIDTH - 30), min(max(self.ship.y, 200), HEIGHT - 40))
        if firing and self.now > self.next_shot:
            self.shots.append(self.ship - (0, 30))
            self.next_shot = self.now + 0.11
        if self.now > self.next_raider:
            self.raiders.append(Raider(Vector2(random.uniform(120, WIDTH - 120), -40), random.uniform(0, 6)))
            self.next_raider = self.now + max(0.2, 0.45 - self.score / 40000)
        self.shots = [shot - (0, 900 * seconds) for shot in self.shots if shot.y > 0]
        for raider in self.raiders:
            raider.position += Vector2(60 * math.sin(self.now * 2 + raider.phase), 120) * seconds
            self.collide(raider)
        self.raiders = [each for each in self.raiders if each.health > 0 and each.position.y < HEIGHT + 50]
        self.explosions = [each for each in self.explosions if self.now - each.time < BURN]

    def controls(self):
        keys = pygame.key.get_pressed()
        steer = Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
        self.autopilot &= not (steer or keys[pygame.K_SPACE])
        if self.autopilot and self.raiders:
            return Vector2(np.clip((self.raiders[0].position.x - self.ship.x) / 30, -1, 1), 0), True
        return steer, keys[pygame.K_SPACE]

    def collide(self, raider):
        for shot in [shot for shot in self.shots if shot.distance_to(raider.position) < 32]:
            self.shots.remove(shot)
            raider.health, raider.hit_at = raider.health - 1, self.now
        if raider.position.distance_to(self.ship) < 44:
            raider.health, self.lives = 0, self.lives - 1
            self.explode(self.ship, ICE)
            if not self.lives:
                self.score, self.lives = 0, 3
        elif raider.health <= 0:
            self.score += 100
            self.explode(raider.position, FIRE)

    def draw(self, screen):
        self.bends.clear()
        self.burns.clear()
        screen.blit(self.sky, (0, 0))
        for shot in self.shots:
            pygame.draw.line(screen, "#b8f4ff", shot, shot + Vector2(0, 20), 4)
        for raider in self.raiders:
            sprite = self.flash.apply(self.raider_art) if self.now - raider.hit_at < 0.06 else self.raider_art
            screen.blit(sprite, sprite.get_rect(center=raider.position))
        screen.blit(self.ship_art, self.ship_art.get_rect(center=self.ship))
        for explosion in self.explosions:
            self.draw_explosion(screen, explosion)
        glass = Vector2(WIDTH / 2 + 330 * math.sin(self.now * 0.4 - 1.9), 270)
        self.bends.stamp(self.glass_bend, glass)

        self.look.apply(screen, out=screen, time=self.now)

        screen.blit(self.glass_art, self.glass_art.get_rect(center=glass))
        screen.blit(self.font.render(f"SCORE {self.score:06}", True, "white"), (20, 16))
        screen.blit(self.font.render(f"SHIPS {self.lives}", True, "white"), (WIDTH - 120, 16))

    def draw_explosion(self, screen, explosion):
        """It is drawn in plain grey; the gradient map turns brightness into flame."""
        age = (self.now - explosion.time) / BURN
        spread, heat = 1 - (1 - age) ** 3, (1 - age) ** 1.5
        embers = explosion.center + explosion.embers * (0.15 + 0.5 * spread)
        for ember, speed in zip(embers, np.hypot(*explosion.embers.T), strict=True):
            radius = int(5 + 52 * heat * math.exp(-speed / 110))
            puff = pygame.Surface((2 * radius,) * 2)
            for ring in range(radius, 0, -2):
                pygame.draw.circle(puff, [int(110 * heat * (1 - ring / radius))] * 3, (radius, radius), ring)
            screen.blit(puff, ember - radius, special_flags=pygame.BLEND_RGB_ADD)
        self.burns.disc(
            explosion.center,
            90 + 110 * spread,
            softness=0.8,
            opacity=min(1, 2 * (1 - age)),
            row=explosion.row,
        )


def main():
    pygame.init()
    screen = pygame.display.set_mode(SIZE)
    game, clock = Game(), pygame.time.Clock()
    game.look.warm_up(screen, screen)
    game.flash.warm_up(game.raider_art)
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        game.update(min(clock.tick(60) / 1000, 1 / 30))
        game.draw(screen)
        pygame.display.flip()


if __name__ == "__main__":
    main()
