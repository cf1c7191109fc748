"""The playground's widgets, drawn by Dear ImGui."""
