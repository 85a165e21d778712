"""The rules of Militarism I, in which units stack. A number in a comment is that of a printed rule.

`resolver` is the way in. It sends each phase to `moves`, `retreats` or `winter`.

A season of moves goes through five steps, with a module for each:

1. `assignment` gives each unit its order, and forms and disembarks the C/Ts.
2. `field` sorts the units into groups, supports and air missions.
3. `battle` decides which groups get in.
4. `placement` works out where the corps and task forces end, and which must retreat.
5. `landing` brings the planes down.
"""
