"""The window of `shadeloom play`. Only `ui` needs imgui-bundle, or a display."""
