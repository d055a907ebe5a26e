// `dst = a + b`, `bits = a < b` and the like, which work on all of the destination or the sources.
#pragma once

#include "ascsim/api/vector/arithmetic.h"
#include "ascsim/api/vector/compare.h"
#include "ascsim/api/vector/logic.h"

namespace ascsim {

// An operator takes no defaulted site, but the conversion of its right operand does.
template <typename T>
struct RightOperand {
  using Self = RightOperand;  // Keeps it out of deduction.

  RightOperand(const AscendC::LocalTensor<T>& operand, Site call_site = {})
      : tensor(operand), site(call_site) {}

  AscendC::LocalTensor<T> tensor;
  Site site;
};

template <Op op, typename T>
struct [[nodiscard]] TensorExpression {
  using IsTensorExpression = void;

  template <typename U>
  void AssignTo(const AscendC::LocalTensor<U>& dst) const {
    const auto count = static_cast<int32_t>(dst.GetSize());
    if constexpr (op == Op::kCompare) {
      ASCSIM_REQUIRE(T, kCompareOperators, "a comparison operator on tensors");
      AscendC::Compare(dst, left, right.tensor, mode, left.GetSize(), right.site);
    } else if constexpr (op == Op::kAnd || op == Op::kOr) {
      IssueBitwise<op>(dst, left, right.tensor, count * sizeof(AscendC::PrimT<U>) / 2, right.site);
    } else {
      IssueBinary<op>(dst, left, right.tensor, FirstLanes<AscendC::PrimT<U>>(count, right.site), {},
                      right.site);
    }
  }

  AscendC::LocalTensor<T> left;
  RightOperand<T> right;
  AscendC::CMPMODE mode;
};

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_TENSOR_OPERATOR(symbol, Name, mode)                                       \
  template <typename T>                                                                  \
  ascsim::TensorExpression<ascsim::Op::k##Name, T> operator symbol(                      \
      const LocalTensor<T>& left, const typename ascsim::RightOperand<T>::Self& right) { \
    return {left, right, mode};                                                          \
  }
ASCSIM_TENSOR_OPERATOR(+, Add, {})
ASCSIM_TENSOR_OPERATOR(-, Sub, {})
ASCSIM_TENSOR_OPERATOR(*, Mul, {})
ASCSIM_TENSOR_OPERATOR(/, Div, {})
ASCSIM_TENSOR_OPERATOR(&, And, {})
ASCSIM_TENSOR_OPERATOR(|, Or, {})
ASCSIM_TENSOR_OPERATOR(<, Compare, CMPMODE::LT)
ASCSIM_TENSOR_OPERATOR(>, Compare, CMPMODE::GT)
ASCSIM_TENSOR_OPERATOR(<=, Compare, CMPMODE::LE)
ASCSIM_TENSOR_OPERATOR(>=, Compare, CMPMODE::GE)
ASCSIM_TENSOR_OPERATOR(==, Compare, CMPMODE::EQ)
ASCSIM_TENSOR_OPERATOR(!=, Compare, CMPMODE::NE)
#undef ASCSIM_TENSOR_OPERATOR

}  // namespace AscendC
