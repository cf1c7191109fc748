"""What effects are given besides numbers: colours, gradients, palettes, LUTs and layers."""
