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
template <class Work, class Finish>
Napi::Value runTask(const Napi::CallbackInfo& info, Work work, Finish finish) {
  struct Task {
    Work work;
    Finish finish;
    Napi::Promise::Deferred deferred;
    std::vector<Napi::ObjectReference> arguments = {};
    std::optional<decltype(work())> result = {};
    std::string failure = "";
    std::thread thread = {};
  };
  const Napi::Env env = info.Env();
  auto* task = new Task{std::move(work), std::move(finish), Napi::Promise::Deferred::New(env)};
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
    try {
      task->result.emplace(task->work());
    } catch (const std::exception& error) {
      task->failure = error.what();
    }
    done.BlockingCall([task](Napi::Env jsEnv, Napi::Function) {
      try {
        if (!task->result) throw Napi::Error::New(jsEnv, task->failure);
        task->deferred.Resolve(task->finish(jsEnv, *task->result));
      } catch (const Napi::Error& error) {
        task->deferred.Reject(error.Value());
      }
    });
    done.Release();
  });
  return task->deferred.Promise();
}

}  // namespace hemline
