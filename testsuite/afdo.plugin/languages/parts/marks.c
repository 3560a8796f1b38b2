#include <marks.h>
