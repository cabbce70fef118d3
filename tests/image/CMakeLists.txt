# tests of the image layer
