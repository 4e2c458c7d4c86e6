import { call, useResource, type Me } from "../api";
import { Form } from "../Form";
import { noticeHtml } from "../format";

interface Board {
  name: string;
  title: string;
  notices: { id: number; byline: string; message: string; posted: string }[];
}

export function Notices({ me }: { me: Me }) {
  const [boards, reload] = useResource<Board[]>("/notices");

  return boards?.map((board) => (
    <section key={board.name}>
      <h2>{board.title}</h2>
      {board.notices.map((notice) => (
        <article key={notice.id}>
          <p dangerouslySetInnerHTML={{ __html: noticeHtml(notice.message) }} />
          <small>
            {notice.byline}, {notice.posted}
          </small>
          {(me.steward || notice.byline === me.handle) && (
            <Form label="Take down" onSend={() => call("DELETE", `/notices/${notice.id}`)} onDone={reload} />
          )}
        </article>
      ))}
      {(me.steward || board.name !== "committee") && (
        <Form
          label="Pin up"
          onSend={({ message }) => call("POST", "/notices", { board: board.name, message })}
          onDone={reload}
        >
          <textarea name="message" aria-label="Notice" required />
        </Form>
      )}
    </section>
  ));
}
