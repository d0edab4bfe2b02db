use strict;
$| = 1;
while (<STDIN>) {
    my ($x) = /"x": ?([^,}]+)/;
    my ($y) = /"y": ?([^,}]+)/;
    printf "{\"near\": %.17g, \"far\": %.17g}\n", $x * $x + $y * $y, ($x - 2) * ($x - 2) + $y * $y;
}
