forage_module(adaptio adaptio.c agent.c builtin.c grid.c growth.c match.c presets.c world.c)
