# tests of the features layer
