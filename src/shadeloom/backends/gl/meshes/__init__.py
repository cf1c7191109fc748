"""Drawing meshes: graphs and arrays in, pixels out."""
