BEGIN {
    if (x < 0.1) exit 3
    strength = (metal == "steel" ? 3 : 1) * x * plates
    printf "{\"mass\": %.17g, \"excess\": %.17g}\n", (metal == "steel" ? 8 : 2.5) * x * plates, 1 - strength
}
