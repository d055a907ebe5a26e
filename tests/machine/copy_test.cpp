#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

TEST(DataCopy, RoundsDownToWholeBlocks) {
  Simulator simulator;
  const Array<float> x(Ramp<float>(16, 1));
  const Array<float> y(std::vector<float>(16, -1));
  simulator.Run(1, [&] {
    DataCopy(Ub<float>(0, 16), x.Tensor(), 16);
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(y.Tensor(), Ub<float>(0, 16), 15);
  });
  EXPECT_THAT(y.Download(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, -1, -1, -1, -1, -1, -1, -1, -1));
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("truncated-copy"));
}

}  // namespace
}  // namespace ascsim::test
