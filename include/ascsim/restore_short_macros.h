// Ends what hide_short_macros.h began.
#pragma pop_macro("A")
#pragma pop_macro("B")
#pragma pop_macro("M")
#pragma pop_macro("N")
#pragma pop_macro("S")
#pragma pop_macro("T")
#pragma pop_macro("U")
#pragma pop_macro("V")
