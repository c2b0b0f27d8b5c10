import streamlit as st
from model import pieces

# The lines from docs/install.md go here.


async def answer_pieces(question, reasoning_place):
    so_far = ""
    async for thought, answer in pieces(question):
        if answer:
            yield answer
        else:
            if not so_far:
                reasoning = reasoning_place.status("Reasoning", expanded=True, state="complete").empty()
            so_far += thought
            reasoning.write(so_far)


history = st.session_state.setdefault("history", [])
for speaker, text in history:
    st.chat_message(speaker).write(text)

question = st.chat_input()
if question:
    st.chat_message("human").write(question)
    reply = st.chat_message("ai")
    answer = reply.write_stream(answer_pieces(question, reply.empty()))
    history += [("human", question), ("ai", answer)]
