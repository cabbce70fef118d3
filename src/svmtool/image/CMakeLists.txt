# sources of the image layer
