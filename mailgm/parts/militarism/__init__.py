"""Militarism: units that stack, planes, and supply points."""
