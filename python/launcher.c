// The `oclreg` that pip puts on the PATH. It runs the real one, which lies in the package, without starting Python.
#define _GNU_SOURCE
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// From the folder of scripts to the package: in an environment, under ~/.local or /usr/local, and after --target.
#define WAYS "{lib*/python3*/*-packages,.}/oclreg/bin/oclreg"

int main(int argc, char** argv) {
    (void)argc;
    char* const self = realpath("/proc/self/exe", NULL);
    if (self == NULL) {
        perror("oclreg: /proc/self/exe");
        return 1;
    }
    const char* const prefix = dirname(dirname(self));
    char* const pattern = malloc(2 * strlen(prefix) + sizeof("/" WAYS));
    char* end = pattern;
    for (const char* letter = prefix; *letter != 0; ++letter) {
        if (strchr("\\*?[]{},", *letter) != NULL)
            *end++ = '\\';
        *end++ = *letter;
    }
    strcpy(end, "/" WAYS);

    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
        fprintf(stderr, "oclreg: the Python package is not under %s; run python -m oclreg\n", prefix);
        return 1;
    }
    execv(found.gl_pathv[0], argv);
    perror(found.gl_pathv[0]);
    return 1;
}
