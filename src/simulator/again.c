#include "simulator/again.h"

#include "base/files.h"
#include "base/text.h"
#include "simulator/workplace.h"

/* shell_word keeps to one line, in a way that only bash reads. */
static void add_quoted(char **script, const char *word) {
    AUTO_FREE char *quoted = shell_word(word);
    if (*quoted != '$') {
        append(script, " %s", quoted);
        return;
    }
    for (const char *before = " ";; before = "\\'") {
        int length = (int)strcspn(word, "'");
        append(script, "%s'%.*s'", before, length, word);
        if (!word[length]) return;
        word += length + 1;
    }
}

/* A kept folder is elsewhere, so a word that leads out of it needs the original's place. */
static void add_words(char **script, const Bytes *words, const char *original) {
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1) {
        const char *word = words->data + at;
        AUTO_FREE char *whole = formatted("%s/%s", original, word);
        add_quoted(script, !strncmp(word, "../", 3) && path_exists(whole) ? whole : word);
    }
}

static void add_function(char **script, const Runner *runner, const Call *call) {
    static const char CALL[] =
        "import json, os, random, runpy, sys\n"
        "file, _, name = sys.argv[1].rpartition(\":\")\n"
        "sys.path.insert(0, os.path.dirname(file))\n"
        "play, seed = runpy.run_path(file)[name], int(sys.argv[2])\n"
        "genes = json.load(open(\"" GENES_FILE "\"))\n"
        "for array in sys.argv[3:]:\n"
        "    if array in genes: genes[array] = __import__(\"numpy\").array(genes[array])\n"
        "random.seed(seed)\n"
        "if \"numpy\" in sys.modules: sys.modules[\"numpy\"].random.seed(seed)\n";
    const Simulator *simulator = runner->simulator;
    add_quoted(script, simulator->words.data);
    append(script, " -c");
    AUTO_FREE char *code =
        formatted("%sprint(play(genes%s))", CALL, runner->python.takes_seed ? ", seed" : "");
    add_quoted(script, code);
    add_quoted(script, simulator->solver->function);
    append(script, " %u", call_seed(call));
    for (size_t row = 0; row < simulator->genes.count; row++) {
        const forage_gene *gene = &simulator->genes.rows[row];
        if (gene->count && !gene->choices) add_quoted(script, gene->name);
    }
}

void again_remove(char **resets, const char *path) {
    append(resets, "rm -rf --");
    add_quoted(resets, path);
    append(resets, "\n");
}

void again_restore(char **resets, const char *path, const Entry *original) {
    again_remove(resets, path);
    append(resets, original->kind == ENTRY_LINK || original->target ? "ln -s --" : "cp -RH --");
    add_quoted(resets, original->target ? original->target : original->path);
    add_quoted(resets, path);
    append(resets, "\n");
}

char *again_script(const Runner *runner, const Call *call, const char *resets) {
    const Simulator *simulator = runner->simulator;
    const Solver *solver = simulator->solver;
    char *script =
        formatted("#!/bin/sh\n# Undoes what this game wrote, and plays it again. Its seed was %u.\n"
                  "cd \"$(dirname \"$0\")\" || exit\n",
                  call_seed(call));
    append(&script, "%s", resets);
    if (simulator->way == BY_WORKER)
        append(&script, "printf '{\"genes\": %%s, \"seed\": %u}\\n' \"$(cat " GENES_FILE ")\" | ",
               call_seed(call));
    append(&script, "exec");
    Blanks blanks = workplace_blanks(runner, call);
    blanks.genome_path = GENES_FILE;
    AUTO_BYTES filled = {0};
    if (simulator->way == BY_COMMAND)
        words_fill(&solver->words, &blanks, &filled, &(forage_error){0});
    if (simulator->way == BY_PYTHON) add_function(&script, runner, call);
    else add_words(&script, filled.size ? &filled : &solver->words, solver->files.folder);
    append(&script, "\n");
    return script;
}
