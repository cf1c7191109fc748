"""A pyglet window. Click for a shockwave."""

import time

import pyglet
from scenery import tiles

import shadeloom as sl
from shadeloom import fx

window = pyglet.window.Window(800, 480, resizable=True)
world = pyglet.image.ImageData(800, 480, "RGBA", tiles(800, 480)[::-1].tobytes())
sprite, hud = pyglet.sprite.Sprite(world), pyglet.text.Label("Click anywhere", x=16, y=16)

screen, waves = sl.Screen(), fx.Shockwaves("fire")
look = waves | fx.Vignette()


@window.event
def on_draw():
    window.clear()
    sprite.draw()
    look.apply(screen, out=screen, time=time.time())
    hud.draw()


@window.event
def on_mouse_press(x, y, button, modifiers):
    ratio = window.get_framebuffer_size()[0] / window.width
    waves.add((x * ratio, (window.height - y) * ratio))  # pyglet counts from the bottom


pyglet.app.run()
