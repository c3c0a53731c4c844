#include "pipeline/partition/lineage.h"

#include "base/path.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <xxhash.h>

static const char attribute[] = "user.lath.inputs";

static uint64_t hash_filter(const lath_job *job) {
    return job->where ? XXH3_64bits(job->where, strlen(job->where)) : 0;
}

/* False for a pipe or memory, which the next job cannot name again. */
static bool add_input(const lath_job *job, size_t index, uint64_t *hash) {
    lath_listed input = lath_job_input(job, index);
    char path[PATH_MAX];
    struct stat file;
    if (job->producer.open || input.supply || lath_path_is_standard(input.path) ||
        !realpath(input.path, path))
        return false;
    *hash += XXH3_64bits(path, strlen(path));
    return stat(path, &file) == 0 && (S_ISREG(file.st_mode) || S_ISDIR(file.st_mode));
}

void lath_lineage_record(const char *folder, const lath_job *job) {
    uint64_t hash = hash_filter(job);
    for (size_t i = 0; i < lath_job_input_count(job); i++)
        if (!add_input(job, i, &hash)) return;
    setxattr(folder, attribute, &hash, sizeof hash, 0);
}

bool lath_lineage_continues(const char *folder, const lath_job *job) {
    uint64_t recorded = 0, hash = hash_filter(job);
    if (getxattr(folder, attribute, &recorded, sizeof recorded) != sizeof recorded) return false;
    for (size_t i = 0; i < lath_job_input_count(job) && add_input(job, i, &hash); i++)
        if (hash == recorded) return true;
    return false;
}
