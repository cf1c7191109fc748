"""An Arcade window, multisampled. Click for a shockwave."""

import time

import arcade

import shadeloom as sl
from shadeloom import fx


class Game(arcade.Window):
    def __init__(self):
        super().__init__(800, 480, resizable=True, antialiasing=True)
        self.background_color = (30, 40, 90)
        self.frame, self.waves = sl.Screen(), fx.Shockwaves("fire")
        self.look = self.waves | fx.Bloom()
        self.hud = arcade.Text("Click anywhere", 16, 16)

    def on_draw(self):
        self.clear()
        for radius in range(30, 460, 40):
            arcade.draw_circle_outline(400, 240, radius, (255, 255 - radius // 3, 120), 8)
        self.look.apply(self.frame, out=self.frame, time=time.time())
        self.hud.draw()

    def on_mouse_press(self, x, y, button, modifiers):
        ratio = self.get_framebuffer_size()[0] / self.width
        self.waves.add((x * ratio, (self.height - y) * ratio))  # Arcade counts from the bottom


Game().run()
