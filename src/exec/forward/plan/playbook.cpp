#include "exec/forward/plan/playbook.h"

#include "exec/per_thread.h"
#include "machine/state_hash.h"

namespace ascsim {

const std::shared_ptr<Playbook>& Playbook::OfThisThread() {
  auto& playbook = PerThread<std::shared_ptr<Playbook>>();
  if (playbook == nullptr || !(playbook->settings_ == CurrentChainSettings()))
    playbook = std::make_shared<Playbook>();
  return playbook;
}

size_t Playbook::Key::Hash::operator()(const Key& key) const {
  const CallKey& call = key.call;
  return Scramble(AddressOf(key.page) + call.head * 3 + call.dst * 5 + call.first * 17 +
                  call.second * 257 + call.form + call.strides * 31);
}

Playbook::Move* Playbook::Find(const Move& last, const CallKey& call) {
  const auto found = moves_.find({last.after, call});
  return found != moves_.end() ? &found->second : nullptr;
}

Playbook::Move& Playbook::Add(const Move& last, const CallKey& call) {
  credit_ -= kCallsPerPlan;
  ++plans_made_;
  Ledger ledger = last.after->first;
  CallPlan plan = MakePlan(call, ledger);
  const auto [page, is_new] = pages_.try_emplace(std::move(ledger));
  if (is_new) page->second = page->first.Loads();
  const bool prepares = plan.ends_background || !plan.jobs.empty();
  Move move{
      call,
      &start_,
      &start_,
      page->first.IsIdle(),
      prepares || plan.kernel != nullptr || plan.staged != nullptr || !plan.joins_if_equal.empty(),
      prepares,
      std::move(plan),
      &*page};
  return moves_.emplace(Key{last.after, call}, std::move(move)).first->second;
}

void Playbook::Clear() {
  moves_.clear();
  pages_.clear();
  start_ = {CallKey::Of(CallKey::Kind::kNone), &start_, &start_, true, false, false, {},
            &*pages_.try_emplace({}).first};
}

}  // namespace ascsim
