#include "base/limbs.h"

#define THREE_FROM(power) (power), (power)*10, (power)*100
#define NINE_FROM(power) THREE_FROM(power), THREE_FROM((power)*1000), THREE_FROM((power)*1000000)
#define BILLION ((lath_u128)1000000000)

const lath_u128 lath_powers_of_ten[] = {
    NINE_FROM((lath_u128)1), NINE_FROM(BILLION), NINE_FROM((BILLION) * (BILLION)),
    NINE_FROM((BILLION) * (BILLION) * (BILLION)), THREE_FROM((BILLION) * (BILLION) * (BILLION) * (BILLION))};
