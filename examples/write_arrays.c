/* Writes plain arrays as Parquet, and reads a column back. */
#include <lath/lath.h>
#include <stdio.h>

int main(void) {
    const char *cities[] = {"Oslo", "Lima", "Pune"};
    double degrees[] = {-3.5, 0, 31.25}, back[3];
    bool known[] = {true, false, true}, valid[3];

    lath_table_builder *builder = lath_table_builder_new();
    lath_table_builder_add_strings(builder, "city", cities, NULL, 3);
    lath_table_builder_add_double(builder, "degrees", degrees, known, 3);

    lath_table *table = NULL, *loaded = NULL;
    lath_error err;
    bool failed = lath_table_builder_finish(builder, &table, &err) ||
                  lath_table_write(table, "weather.parquet", &err) ||
                  lath_table_read("weather.parquet", &loaded, &err) ||
                  lath_table_get_double(loaded, "degrees", 0, 3, back, valid, &err);
    if (failed) fprintf(stderr, "%s\n", err.message);
    for (int i = 0; i < 3 && !failed; i++)
        if (valid[i]) printf("%s %g\n", cities[i], back[i]);
    lath_table_free(table);
    lath_table_free(loaded);
    return failed;
}
