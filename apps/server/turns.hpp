#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

namespace svmtool::server {

/// Lets a few threads work at once, and the others wait in the order in which they came.
class Turns {
 public:
  static constexpr std::size_t kMaxWaiting = 64;
  static constexpr std::chrono::seconds kLongestWait{30};

  explicit Turns(std::size_t at_once) : free_(at_once) {}

  /// Waits for a turn, and gives it back when it is destroyed.
  class Turn {
   public:
    explicit Turn(Turns& turns) : turns_(turns), is_held_(turns.take()) {}
    ~Turn() {
      if (is_held_) turns_.give_back();
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    /// False if too many were waiting, or the wait was too long.
    [[nodiscard]] bool is_held() const { return is_held_; }

   private:
    Turns& turns_;
    bool is_held_;
  };

 private:
  struct Waiter {
    std::condition_variable woken;
    bool has_turn = false;
  };

  bool take() {
    std::unique_lock lock(mutex_);
    if (free_ > 0) {
      --free_;
      return true;
    }
    if (waiting_.size() >= kMaxWaiting) return false;
    Waiter waiter;
    waiting_.push_back(&waiter);
    if (!waiter.woken.wait_for(lock, kLongestWait, [&] { return waiter.has_turn; })) waiting_.remove(&waiter);
    return waiter.has_turn;
  }

  void give_back() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) {
      ++free_;
      return;
    }
    waiting_.front()->has_turn = true;
    waiting_.front()->woken.notify_one();
    waiting_.pop_front();
  }

  std::mutex mutex_;
  std::size_t free_;
  std::list<Waiter*> waiting_;
};

}  // namespace svmtool::server
