// The vector operations that move or combine data across lanes.
#pragma once
