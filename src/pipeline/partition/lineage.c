#include "pipeline/partition/lineage.h"

#include "base/path.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <xxhash.h>

static const char attribute[] = "user.lath.inputs";

static bool resolve_stored(lath_listed input, char path[PATH_MAX]) {
    struct stat file;
    return !input.supply && !lath_path_is_standard(input.path) && realpath(input.path, path) &&
           stat(path, &file) == 0 && (S_ISREG(file.st_mode) || S_ISDIR(file.st_mode));
}

uint64_t lath_lineage_of(const lath_job *job) {
    uint64_t lineage = 0;
    for (size_t i = 0; i < lath_job_input_count(job); i++) {
        char path[PATH_MAX];
        if (job->producer.open || !resolve_stored(lath_job_input(job, i), path)) return 0;
        lineage += XXH3_64bits(path, strlen(path));
    }
    return lineage;
}

void lath_lineage_record(const char *folder, uint64_t lineage) {
    if (lineage) setxattr(folder, attribute, &lineage, sizeof lineage, 0);
}

bool lath_lineage_matches(const char *folder, uint64_t lineage) {
    uint64_t recorded = 0;
    return getxattr(folder, attribute, &recorded, sizeof recorded) == sizeof recorded && recorded == lineage;
}
