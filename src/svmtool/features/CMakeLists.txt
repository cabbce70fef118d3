# sources of the features layer
