//! A client with one thread and no parsing, so that what is timed is the server.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command};
use std::time::Instant;

use mcp_router_testkit::{CLASSIC, Home, Process, Value, json};

const IN_FLIGHT: usize = 32;

/// A request, and a piece of text that only its right answer holds.
pub struct Request {
    members: String,
    expected: String,
}

impl Request {
    pub fn new(method: &str, params: &Value, expected: &str) -> Self {
        Self {
            members: format!(r#""method":"{method}","params":{params}"#),
            expected: expected.to_owned(),
        }
    }

    pub fn call(tool: &str, arguments: &Value, expected: &str) -> Self {
        Self::new(
            "tools/call",
            &json!({"name": tool, "arguments": arguments}),
            expected,
        )
    }
}

pub struct Connection {
    pub process: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    line: String,
    last_id: u64,
}

impl Connection {
    /// Launches a server, and returns when it has given its first tool list.
    pub fn open(home: &Home, command: &mut Command) -> Self {
        let (process, input, output) = home.spawn_piped(command);
        let mut connection = Self {
            process,
            input,
            output: BufReader::new(output),
            line: String::new(),
            last_id: 0,
        };
        let hello = json!({"protocolVersion": CLASSIC, "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}});
        connection.time(&Request::new("initialize", &hello, "serverInfo"));
        connection.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
        connection.time(&Request::new("tools/list", &json!({}), "inputSchema"));
        connection
    }

    /// Milliseconds until the answer.
    pub fn time(&mut self, request: &Request) -> f64 {
        let began = Instant::now();
        self.send(request);
        self.receive(request);
        milliseconds_since(began)
    }

    /// Answers a second, with [`IN_FLIGHT`] requests outstanding.
    pub fn rate(&mut self, request: &Request, count: usize) -> f64 {
        let began = Instant::now();
        for step in 0..count + IN_FLIGHT {
            if step >= IN_FLIGHT {
                self.receive(request);
            }
            if step < count {
                self.send(request);
            }
        }
        count as f64 / began.elapsed().as_secs_f64()
    }

    fn send(&mut self, request: &Request) {
        self.last_id += 1;
        self.write(&format!(
            "{{\"jsonrpc\":\"2.0\",\"id\":{},{}}}\n",
            self.last_id, request.members
        ));
    }

    fn write(&mut self, line: &str) {
        self.input.write_all(line.as_bytes()).unwrap();
    }

    fn receive(&mut self, request: &Request) {
        loop {
            self.line.clear();
            self.output.read_line(&mut self.line).unwrap();
            if self.line.contains(&request.expected) {
                return;
            }
            assert!(
                self.line.contains("\"notifications/"),
                "a wrong answer: {:.500}",
                self.line
            );
        }
    }
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}
