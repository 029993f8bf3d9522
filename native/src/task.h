#pragma once

#include <napi.h>

#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace hemline {

// Runs `work` on a thread of its own, and resolves with `finish(env, result)` on JavaScript's.
// The call's arguments stay alive until then, and the caller must not change them. The caller also
// bounds how many run at once: libuv's pool would stop at four, however many cores there are.
// Work on few bytes is done at once, since a thread would cost more than it does.
template <class Work, class Finish>
Napi::Value runTask(const Napi::CallbackInfo& info, size_t sizeBytes, Work work, Finish finish) {
  constexpr size_t kFewBytes = 1 << 16;
  struct Task {
    Work work;
    Finish finish;
    Napi::Promise::Deferred deferred;
    std::vector<Napi::ObjectReference> arguments = {};
    std::optional<decltype(work())> result = {};
    std::string failure = "";
    std::thread thread = {};

    void run() {
      try {
        result.emplace(work());
      } catch (const std::exception& error) {
        failure = error.what();
      }
    }

    void settle(Napi::Env env) {
      try {
        if (!result) throw Napi::Error::New(env, failure);
        deferred.Resolve(finish(env, *result));
      } catch (const Napi::Error& error) {
        deferred.Reject(error.Value());
      }
    }
  };
  const Napi::Env env = info.Env();
  const auto deferred = Napi::Promise::Deferred::New(env);
  if (sizeBytes < kFewBytes) {
    Task brief{std::move(work), std::move(finish), deferred};
    brief.run();
    brief.settle(env);
    return deferred.Promise();
  }
  auto* task = new Task{std::move(work), std::move(finish), deferred};
  for (size_t index = 0; index < info.Length(); index++) {
    if (!info[index].IsObject()) continue;
    task->arguments.push_back(Napi::Persistent(info[index].As<Napi::Object>()));
  }
  const auto done =
      Napi::ThreadSafeFunction::New(env, Napi::Function(), "hemline", 0, 1, [task](Napi::Env) {
        if (task->thread.joinable()) task->thread.join();
        delete task;
      });
  task->thread = std::thread([task, done] {
    task->run();
    done.BlockingCall([task](Napi::Env jsEnv, Napi::Function) { task->settle(jsEnv); });
    done.Release();
  });
  return deferred.Promise();
}

}  // namespace hemline
