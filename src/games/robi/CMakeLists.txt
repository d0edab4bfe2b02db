forage_module(robi genomes.c presets.c robi.c)
