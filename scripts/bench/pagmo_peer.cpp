// pagmo_peer ga|de|cma GENES POPULATION GENERATIONS prints the evaluations a second of CPU time in
// pagmo's loop alone, on the free cost of numbers_game.c.
#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/cmaes.hpp>
#include <pagmo/algorithms/sade.hpp>
#include <pagmo/algorithms/sga.hpp>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>

using namespace pagmo;

struct Free {
    size_t genes;
    vector_double fitness(const vector_double &x) const {
        return {std::abs(x.front() - 1) + std::abs(x.back() - 2)};
    }
    std::pair<vector_double, vector_double> get_bounds() const {
        return {vector_double(genes, -5), vector_double(genes, 5)};
    }
};

// The defaults, but with no tolerance to end the loop early.
static algorithm named(const std::string &name, unsigned generations) {
    if (name == "ga") return algorithm{sga{generations}};
    if (name == "de") return algorithm{sade{generations, 2, 1, 0, 0}};
    return algorithm{cmaes{generations, -1, -1, -1, -1, 0.5, 0, 0}};
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    population members{Free{std::stoul(argv[2])}, std::stoul(argv[3]), 1};
    std::clock_t start = std::clock();
    members = named(argv[1], std::stoi(argv[4])).evolve(members);
    double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
    std::printf("%g\n", members.get_problem().get_fevals() / seconds);
}
