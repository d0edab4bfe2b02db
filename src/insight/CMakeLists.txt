forage_module(insight effects.c importance.c insight.c kinship.c lens.c load.c response.c trend.c)
