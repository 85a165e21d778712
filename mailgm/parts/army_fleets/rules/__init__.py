"""The rules of army/fleets. The numbers in the comments are those of Davis's typescript of Abstraction II."""
