package main

import "strings"

// handoffs send nothing: each runner stands in for the network.
func handoffs() []vector {
	send := func(refusal, says string, outcome options) vector {
		return vector{
			Name: "send-" + strings.ReplaceAll(refusal, "_", "-"), Refusal: refusal, Says: says, data: []byte(character),
			Send: options{"target": "raw", "url": "https://upload.example/"}, Outcome: outcome,
		}
	}
	answer := func(status int) options {
		return options{"status": status, "contentType": "application/json", "reply": `{"error":"No."}`}
	}
	accepted, insecure, unfit := send("", "", answer(200)), send("insecure_url", "", nil), send("would_be_refused", "Nothing was sent", nil)
	accepted.Name, insecure.Send["url"] = "send-accepted", "http://upload.example/"
	unfit.Send["exact"], unfit.data = true, []byte(`{"name":"Dot","bio":7}`)
	blocked := send("cors_blocked", "CORS", options{"failure": "cors"})
	blocked.NotIn = "node"
	return []vector{
		accepted, insecure, unfit, blocked,
		send("no_connection", "no connection", options{"failure": "no_connection"}),
		send("connection_lost", "broke", options{"status": 200, "failure": "broken"}),
		send("timed_out", "in time", options{"failure": "timeout"}),
		send("endless_reply", "did not end", options{"status": 200, "failure": "endless"}),
		send("redirected", "redirect", answer(302)),
		send("unauthorized", "token", answer(401)),
		send("forbidden", "No.", answer(403)),
		send("upload_too_large", "size", answer(413)),
		send("rejected", "No.", answer(422)),
		send("rate_limited", "too many", answer(429)),
		send("server_error", "500", answer(500)),
		send("not_running", "not available", answer(503)),
		send("unexpected_reply", "web page", options{"status": 404, "contentType": "text/html", "reply": "<!doctype html>"}),
	}
}
