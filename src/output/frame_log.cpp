#include "output/frame_log.h"

#include "io/json.h"
#include "io/scene/scene_identity.h"

namespace lucida {

FrameLog::FrameLog(Path path, const Scene& firstFrame, std::string plan)
    : path_(std::move(path)), plan_(std::move(plan)) {
    if (path_.empty()) return;
    checkWritable(path_);
    identity_ = identityOf(firstFrame);
    if (std::error_code ignored; !std::filesystem::exists(path_, ignored)) return;
    within(utf8(path_), [&] {
        const Json json = Json::parse(readFile(path_), nullptr, false);
        if (!json.contains("frames")) throw Error("it is not the checkpoint of a sequence");
        const JsonNode log(json);
        if (log["version"].integer() > 1) throw Error("a later Lucida wrote it");
        if (const std::string difference = differenceBetween(log["scene"].string(), identity_); !difference.empty())
            throw Error("it is the checkpoint of another scene: {}", difference);
        if (log["plan"].string() != plan_) throw Error("it is of {}, not of {}", log["plan"].string(), plan_);
        for (const JsonNode& frame : log["frames"].items()) {
            const auto number = static_cast<int>(frame.integer(1, 1 << 30));
            const JsonNode fingerprint = log["fingerprints"][std::to_string(number)];
            frames_[number] =
                fingerprint ? std::optional(std::strtoull(fingerprint.string().c_str(), nullptr, 16)) : std::nullopt;
        }
    });
}

void FrameLog::add(int frame, ContentHash fingerprint) {
    if (path_.empty()) return;
    frames_[frame] = fingerprint;
    Json log{{"version", 1}, {"scene", identity_}, {"plan", plan_}};
    for (const auto& [number, hash] : frames_) {
        log["frames"].push_back(number);
        if (hash) log["fingerprints"][std::to_string(number)] = fmt::format("{:016x}", *hash);
    }
    writeFile(path_, log.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace lucida
