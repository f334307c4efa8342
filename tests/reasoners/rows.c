#include "tests/reasoners/rows.h"

const char *
encode_rows (const char *csv, const char *between, const char *settings)
{
  return act_test_run ("filesrc location=%s ! actparse %s ! actenc %s" ACT_TEST_OUT,
                       act_test_write ("rows.csv", csv), between, settings)
      ->text->str;
}
