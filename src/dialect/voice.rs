//! What a voice API says outside any answer. Like a dialect, each function gets a message's name and its JSON.

use super::gemini;
use crate::json::Value;

/// The server heard the user stop speaking.
pub fn is_end_of_speech(name: &str, json: Value) -> bool {
    name == "input_audio_buffer.speech_stopped"
        || json.at("voiceActivity.voiceActivityType|voiceActivity.type").word() == "ACTIVITY_END"
        || json.at("voiceActivityDetectionSignal.vadSignalType").word() == "VAD_SIGNAL_TYPE_EOS"
}

/// The message carries sound, from the model or from the microphone, which is not to be searched or kept.
pub fn is_audio(name: &str, json: Value) -> bool {
    name.ends_with("audio.delta")
        || name.ends_with("input_audio_buffer.append")
        || json.has("realtimeInput.audio|realtimeInput.mediaChunks")
        || json.at("serverContent.modelTurn.parts|content.parts").items().any(gemini::is_audio)
}
