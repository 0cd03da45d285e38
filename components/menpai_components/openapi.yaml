openapi: 3.1.0
info:
  title: menpai
  version: "1"
  description: >-
    Parse a written Chinese address, add turns to a call, and read calls back. Answers may gain
    fields. The two websockets, /chat/{call_id} and /assist/{call_id}, are described in the manual.
servers:
  - url: /webhooks/address
security:
  - header: []
  - query: []
paths:
  /parse:
    post:
      operationId: parse
      summary: Parse a written address, and store nothing
      description: Needs an agent's or a service token.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string}
            example: {text: 长沙岳麓区枫林三路208号}
      responses:
        "200":
          description: The address
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ParseResult"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/turns:
    post:
      operationId: addTurn
      summary: Add a turn to a call, which begins with its first turn
      description: >-
        Needs the call's agent token or a service token. The turn is committed before the answer,
        and the same id again changes nothing. No bot answers; the call's sidebars are told.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              anyOf: [{required: [text]}, {required: [keys]}]
              additionalProperties: false
              properties:
                id: {type: [string, integer], description: Unique in the call}
                text: {type: string, maxLength: 2000, description: An empty one is silence}
                keys:
                  type: string
                  pattern: "^[0-9*#]*$"
                  description: What the caller pressed, in place of `text`
                alternatives: {$ref: "#/components/schemas/Alternatives"}
                speaker: {$ref: "#/components/schemas/Speaker"}
                bot: {type: boolean, default: false, description: A line of menpai's own bot}
                began_at: {$ref: "#/components/schemas/BeganAt"}
                meta: {$ref: "#/components/schemas/Meta"}
            example: {id: t1, speaker: caller, text: 我在长沙岳麓区枫林三路二百零八号}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/start:
    post:
      operationId: startCall
      summary: Give a call an address on file, a region or a purpose, before its first turn
      description: Needs the call's agent token or a service token. The same id again changes nothing.
      parameters:
        - {name: call_id, in: path, required: true, example: c2,
           schema: {type: string, minLength: 1, maxLength: 128}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              anyOf: [{required: [address]}, {required: [region]}, {required: [purpose]}]
              additionalProperties: false
              properties:
                id: {type: [string, integer], description: Unique in the call}
                address: {type: string, description: For the caller to confirm or change}
                region:
                  type: [string, integer, array]
                  items: {type: [string, integer]}
                  maxItems: 100
                  description: Divisions by name or code, in place of the configuration's
                purpose:
                  enum: [destination, pick_up, visit]
                  description: Which address is wanted, in place of the configuration's
                began_at: {$ref: "#/components/schemas/BeganAt"}
                meta: {$ref: "#/components/schemas/Meta"}
            example: {id: s1, region: 南京市, purpose: pick_up}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/edits:
    post:
      operationId: editCall
      summary: Set, blank or hand back one field
      description: >-
        Needs the call's agent token, or a higher one. The same id again changes nothing.
        What was said or typed for the field after `version` conflicts with it, as a doubt.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id, field, value]
              additionalProperties: false
              properties:
                id: {type: [string, integer], description: Unique in the call}
                field: {type: string, description: "A key of the address, or name, phone or note"}
                value:
                  type: [string, "null"]
                  maxLength: 200
                  description: An empty one blanks the field, and null hands it back to the engine
                code: {type: [string, "null"], description: "A division's, from /places or `choices`"}
                version: {$ref: "#/components/schemas/Version"}
                editor: {$ref: "#/components/schemas/Editor"}
            example: {id: e1, field: district, value: 岳麓区, code: "430104", version: 1}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/undo:
    post:
      operationId: undoEdit
      summary: Take an edit back, and put back what it displaced
      description: >-
        Needs the call's agent token, or a higher one. The same id again changes nothing.
        It is a conflict if the field has been edited since.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id, edit]
              additionalProperties: false
              properties:
                id: {type: [string, integer], description: Unique in the call}
                edit: {type: [string, integer], description: The edit's id}
            example: {id: u1, edit: e1}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/confirm:
    post:
      operationId: confirmCall
      summary: Confirm the address
      description: >-
        Needs the call's agent token, or a higher one. The same id again changes nothing.
        It is a conflict if the call is no longer as `formatted` or `version` had it.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              additionalProperties: false
              properties:
                id: {type: [string, integer], description: Unique in the call}
                formatted: {type: [string, "null"], description: The address that was shown}
                version: {$ref: "#/components/schemas/Version"}
                editor: {$ref: "#/components/schemas/Editor"}
            example: {id: ok}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/cancel:
    post:
      operationId: cancelCall
      summary: Cancel a call
      description: >-
        Needs the call's agent token, or a higher one. The same id again changes nothing.
        Its status becomes cancelled.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Action"}
            example: {id: x1}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/dismiss:
    post:
      operationId: dismissCall
      summary: Dismiss a call as having no address
      description: >-
        Needs a reviewer's token, or a higher one. The same id again changes nothing.
        Its status becomes cancelled, and `dismissed` true.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Action"}
            example: {id: x2}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/reopen:
    post:
      operationId: reopenCall
      summary: Take back a confirmation, a cancellation or a dismissal
      description: >-
        Needs the call's agent token, or a higher one. The same id again changes nothing.
        Its status becomes open.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Action"}
            example: {id: x3}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/end:
    post:
      operationId: endCall
      summary: Say that a call is over
      description: >-
        Needs the call's agent token, or a higher one. The same id again changes nothing.
        Its status stays as it is, and it can still be corrected.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Action"}
            example: {id: bye}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/gap:
    post:
      operationId: reportGap
      summary: Say that some of the caller's speech was lost
      description: >-
        Needs the call's agent token, or a higher one. The same id again changes nothing.
        The address is doubted until the caller or an agent confirms it.
      parameters:
        - $ref: "#/components/parameters/CallId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Action"}
            example: {id: x4}
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}/same-door:
    get:
      operationId: callsToSameDoor
      summary: The other calls with this call's `door_key`, newest first
      description: Needs a reviewer's or a service token, since these are other people's calls.
      parameters:
        - $ref: "#/components/parameters/CallId"
        - name: limit
          in: query
          schema: {type: integer, minimum: 1, maximum: 500, default: 100}
      responses:
        "200":
          description: None, if the call has no key
          content:
            application/json:
              schema:
                type: object
                required: [door_key, calls]
                properties:
                  door_key: {type: [string, "null"]}
                  calls:
                    type: array
                    items: {$ref: "#/components/schemas/StoredCall"}
        default: {$ref: "#/components/responses/Error"}
  /calls/{call_id}:
    get:
      operationId: getCall
      summary: Fetch a call with its turns
      description: Needs the call's agent token or a service token.
      parameters:
        - $ref: "#/components/parameters/CallId"
      responses:
        "200": {$ref: "#/components/responses/Call"}
        default: {$ref: "#/components/responses/Error"}
  /calls:
    get:
      operationId: listCalls
      summary: List calls by page, oldest first
      description: Needs a service token.
      parameters:
        - name: since
          in: query
          description: Calls that began at this time or later. It needs a time zone.
          schema: {type: string, format: date-time}
          example: "2020-01-01T00:00:00+08:00"
        - name: until
          in: query
          description: Calls that began before this time
          schema: {type: string, format: date-time}
        - name: status
          in: query
          schema: {type: array, items: {$ref: "#/components/schemas/Status"}}
          example: [open, confirmed]
        - name: verdict
          in: query
          description: With no `status`, cancelled calls are left out
          schema: {type: array, items: {$ref: "#/components/schemas/Verdict"}}
        - name: after
          in: query
          description: The `next` of the page before
          schema: {type: string}
        - name: limit
          in: query
          schema: {type: integer, minimum: 1, maximum: 500, default: 100}
      responses:
        "200":
          description: A page of calls
          content:
            application/json:
              schema:
                type: object
                required: [calls, next]
                properties:
                  calls:
                    type: array
                    items: {$ref: "#/components/schemas/StoredCall"}
                  next: {type: [string, "null"], description: Null on the last page}
        default: {$ref: "#/components/responses/Error"}
  /places:
    get:
      operationId: suggestPlaces
      summary: Suggest divisions by characters, pinyin or pinyin initials
      description: Needs an agent's or a service token.
      parameters:
        - name: level
          in: query
          required: true
          schema: {type: string, enum: [province, city, district, town]}
          example: district
        - name: q
          in: query
          schema: {type: string}
          example: yh
        - name: within
          in: query
          description: Full names of divisions above it
          schema: {type: array, items: {type: string}}
          example: [浙江省, 杭州市]
        - name: near
          in: query
          description: Full names of divisions. The matches closest to them come first
          schema: {type: array, items: {type: string}}
          example: [浙江省, 杭州市]
      responses:
        "200":
          description: The best matches first
          content:
            application/json:
              schema:
                type: object
                required: [places]
                properties:
                  places:
                    type: array
                    items: {$ref: "#/components/schemas/Choice"}
        default: {$ref: "#/components/responses/Error"}
  /sidebar/{call_id}:
    get:
      operationId: sidebar
      summary: The agent's sidebar
      description: >-
        Needs the call's agent token or a service token, in `?token=`. Without one the status is
        401 or 403, and the page names the cause.
      parameters:
        - $ref: "#/components/parameters/CallId"
      responses:
        "200":
          description: The page
          content:
            text/html: {}
        default: {$ref: "#/components/responses/Error"}
  /review:
    get:
      operationId: reviewPage
      summary: The review page
      description: >-
        This and the routes below it need a reviewer's or a service token. Without one the page's
        status is 401 or 403, and it asks for a token.
      parameters:
        - {name: call, in: query, description: The call to open, schema: {type: string}}
      responses:
        "200":
          description: The page
          content:
            text/html: {}
        default: {$ref: "#/components/responses/Error"}
  /review/queue:
    get:
      operationId: reviewQueue
      summary: The first calls that wait for a reviewer
      parameters:
        - name: filter
          in: query
          description: Each of its properties is a parameter
          schema: {$ref: "#/components/schemas/ReviewFilter"}
        - name: limit
          in: query
          schema: {type: integer, minimum: 1, maximum: 500, default: 50}
      responses:
        "200":
          description: The calls
          content:
            application/json:
              schema:
                type: object
                required: [calls, count]
                properties:
                  calls: {type: array, items: {$ref: "#/components/schemas/ListedCall"}}
                  count: {type: integer, description: "All that pass the filter, up to 10,000"}
        default: {$ref: "#/components/responses/Error"}
  /review/next:
    post:
      operationId: claimNextCall
      summary: Claim the next call that is over and that no other desk has
      description: It goes round to the start of the queue. `call` is null if there is none.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [desk]
              additionalProperties: false
              properties:
                desk: {$ref: "#/components/schemas/Desk"}
                filter: {$ref: "#/components/schemas/ReviewFilter"}
                after:
                  type: [object, "null"]
                  description: The call to go on from. One as it was listed will do
                  required: [began_at, call_id]
                  properties:
                    began_at: {type: string, format: date-time}
                    call_id: {type: string}
            example: {desk: d1, filter: {queue: incomplete}}
      responses:
        "200": {$ref: "#/components/responses/Claim"}
        default: {$ref: "#/components/responses/Error"}
  /review/claim:
    post:
      operationId: claimCall
      summary: Claim a call, or renew the claim, for three minutes
      description: >-
        `call` is null for an unknown id. If another desk has the call, `claimed` is false.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [desk, call_id]
              additionalProperties: false
              properties:
                desk: {$ref: "#/components/schemas/Desk"}
                call_id: {type: string, minLength: 1, maxLength: 128}
            example: {desk: d1, call_id: c1}
      responses:
        "200": {$ref: "#/components/responses/Claim"}
        default: {$ref: "#/components/responses/Error"}
  /review/release:
    post:
      operationId: releaseCall
      summary: Give the desk's call back
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [desk]
              additionalProperties: false
              properties:
                desk: {$ref: "#/components/schemas/Desk"}
            example: {desk: d1}
      responses:
        "200": {$ref: "#/components/responses/Claim"}
        default: {$ref: "#/components/responses/Error"}
  /review/sample:
    post:
      operationId: drawSample
      summary: Draw accepted calls at random into the queue `sample`. Each is drawn once at most
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ReviewScope"
              required: [size]
              properties:
                size: {type: integer, minimum: 1, maximum: 500}
            example: {size: 20, since: "2020-03-01", until: "2020-03-31"}
      responses:
        "200":
          description: How many were drawn
          content:
            application/json:
              schema:
                type: object
                required: [drawn]
                properties:
                  drawn: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /review/quality:
    get:
      operationId: quality
      summary: Verdicts, hand-overs and people's changes, by day and by agent
      parameters:
        - name: scope
          in: query
          description: Each of its properties is a parameter
          schema: {$ref: "#/components/schemas/ReviewScope"}
      responses:
        "200":
          description: The counts
          content:
            application/json:
              schema:
                type: object
                required: [total, days, agents]
                properties:
                  total: {$ref: "#/components/schemas/Counts"}
                  days:
                    type: array
                    items:
                      $ref: "#/components/schemas/Counts"
                      required: [day]
                      properties:
                        day: {type: string, format: date}
                  agents:
                    type: array
                    items:
                      $ref: "#/components/schemas/Counts"
                      required: [agent]
                      properties:
                        agent: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /review/agents:
    get:
      operationId: reviewAgents
      summary: The agents of the stored calls, and the name in the request's own token
      responses:
        "200":
          description: The names
          content:
            application/json:
              schema:
                type: object
                required: [agents, holder]
                properties:
                  agents: {type: array, items: {type: string}}
                  holder: {type: [string, "null"]}
        default: {$ref: "#/components/responses/Error"}
  /sidebar.json:
    get:
      operationId: sidebarSettings
      summary: The origins that may frame the sidebar
      security: []
      responses:
        "200":
          description: Those in MENPAI_ORIGINS
          content:
            application/json:
              schema:
                type: object
                required: [origins]
                properties:
                  origins: {type: array, items: {type: string}}
  /static/{name}:
    get:
      operationId: sidebarFile
      summary: A script or a style sheet of the sidebar's. Their names may change
      security: []
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, example: sidebar.js}
      responses:
        "200":
          description: The file
          content:
            text/javascript: {}
            text/css: {}
        default: {$ref: "#/components/responses/Error"}
  /:
    get:
      operationId: health
      summary: Whether the models are loaded
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
  /ready:
    get:
      operationId: ready
      summary: Whether a turn could be stored now
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        "503": {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      description: Needs a service token.
      responses:
        "200":
          description: This process's metrics
          content:
            text/plain: {}
        default: {$ref: "#/components/responses/Error"}
  /openapi.json:
    get:
      operationId: openapi
      summary: This description
      security: []
      responses:
        "200":
          description: OpenAPI 3.1
          content:
            application/json: {}
components:
  securitySchemes:
    header:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: From `menpai token`. A server with no MENPAI_SECRET needs none.
    query: {type: apiKey, in: query, name: token}
  parameters:
    CallId:
      name: call_id
      in: path
      required: true
      schema: {type: string, minLength: 1, maxLength: 128}
      example: c1
  responses:
    Ok:
      description: It is
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {const: ok}
    Call:
      description: The call so far
      headers:
        Menpai-Version:
          description: The call's version, to send with an edit or a confirmation
          schema: {type: integer}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/CallResult"}
    Claim:
      description: A call, and whether the desk has it
      content:
        application/json:
          schema:
            type: object
            required: [call, claimed]
            properties:
              call: {oneOf: [{$ref: "#/components/schemas/ListedCall"}, {type: "null"}]}
              claimed: {type: boolean}
    Error:
      description: >-
        400 bad_request, 401 or 403 forbidden, 404 not_found, 409 conflict, 422 refused,
        429 rate_limited, 500 internal or 503 unavailable. Send it again after 429 or 503.
      content:
        application/json:
          schema:
            type: object
            required: [code, message]
            properties:
              code:
                enum: [bad_request, forbidden, not_found, conflict, refused, rate_limited, internal,
                       unavailable]
              message: {type: string}
              cause:
                description: Why a token was turned down
                enum: [missing, expired, invalid, other_call, role]
  schemas:
    Speaker: {enum: [agent, caller, null]}
    Status: {enum: [open, confirmed, cancelled, handed_over]}
    Verdict: {enum: [accept, confirm, incomplete, none]}
    Action:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: [string, integer], description: Unique in the call}
    Version:
      type: [integer, "null"]
      minimum: 0
      description: Of the call as the person saw it. With none, the call as it is now
    Editor:
      type: [string, "null"]
      maxLength: 128
      description: Any name for one client, whose own edits then never conflict with each other
    Choice:
      type: object
      required: [name, path, code]
      properties:
        name: {type: string}
        path: {type: array, items: {type: string}}
        code: {type: string, description: "The full name, for a division that has no code"}
    BeganAt:
      type: [string, "null"]
      format: date-time
      description: The call's own time, with a time zone. The first that is given stands.
    Alternatives:
      type: array
      maxItems: 10
      items: {type: string, maxLength: 2000}
      description: The recogniser's other readings of the whole turn
    Meta:
      type: object
      description: Your own strings for the call, of 10,000 characters in all
      additionalProperties: {type: string}
    Entity:
      type: object
      required: [label, start, end, text]
      properties:
        label: {type: string}
        start: {type: integer, description: In characters of the text as it was given}
        end: {type: integer}
        text: {type: string}
    Turn:
      type: object
      required: [speaker, bot, text, entities]
      properties:
        speaker: {$ref: "#/components/schemas/Speaker"}
        bot: {type: boolean, description: "A line of menpai's own bot, whose speaker is agent"}
        text: {type: string}
        alternatives: {$ref: "#/components/schemas/Alternatives"}
        entities: {type: array, items: {$ref: "#/components/schemas/Entity"}}
    Field:
      type: object
      required: [heard, turn, source, verified, confirmed, doubted, confidence, alternatives,
                 choices, spans]
      properties:
        heard: {type: [string, "null"]}
        turn: {type: [integer, "null"]}
        source: {enum: [said, inferred, corrected, renamed, edited]}
        verified: {type: boolean, description: The gazetteer has it}
        confirmed: {type: boolean, description: The caller or the agent agreed to it}
        doubted: {type: boolean}
        confidence: {type: number, minimum: 0, maximum: 1}
        alternatives: {type: array, items: {type: string}}
        choices:
          type: array
          description: The real divisions that the alternatives stand for
          items: {$ref: "#/components/schemas/Choice"}
        spans:
          type: array
          description: The words that it came from
          items:
            type: object
            required: [turn, start, end]
            properties:
              turn: {type: [integer, "null"]}
              start: {type: integer}
              end: {type: integer}
    Doubt:
      type: object
      required: [field, cause, text]
      properties:
        field: {type: string, description: "A key of the address, or `address` for all of it"}
        cause: {type: string, description: A stable word. Later releases may add some}
        text: {type: string, description: A sentence in Chinese}
    Result:
      type: object
      required: [call_id, status, verdict, formatted, code, address, fields, doubts, missing,
                 question, name, phone, note, other_addresses, meta, ended, dismissed,
                 was_confirmed, door_key]
      properties:
        call_id: {type: [string, "null"]}
        status: {$ref: "#/components/schemas/Status"}
        ended: {type: boolean, description: The call is over}
        dismissed: {type: boolean, description: A reviewer cancelled it as having no address}
        was_confirmed: {type: boolean, description: "It is confirmed, or once was"}
        door_key: {type: [string, "null"], description: Equal for spellings of one door}
        verdict: {$ref: "#/components/schemas/Verdict"}
        formatted: {type: [string, "null"]}
        code: {type: [string, "null"], description: The code of the lowest known division}
        address:
          type: object
          propertyNames:
            enum: [province, city, district, devzone, town, community, village_group, road, roadno,
                   subroad, subroadno, intersection, poi, subpoi, houseno, cellno, floorno, roomno]
          additionalProperties: {type: [string, "null"]}
        fields:
          type: object
          additionalProperties: {$ref: "#/components/schemas/Field"}
        doubts:
          type: array
          description: Never empty when the verdict is confirm
          items: {$ref: "#/components/schemas/Doubt"}
        missing:
          type: array
          description: The fields that would make it deliverable. Never empty when it is incomplete
          items: {type: string}
        question:
          type: [object, "null"]
          required: [field, text, speech, hotwords]
          properties:
            field: {type: string}
            text: {type: string}
            speech: {type: string}
            hotwords: {type: array, items: {type: string}}
        name: {type: [string, "null"]}
        phone: {type: [string, "null"]}
        note: {type: [string, "null"]}
        other_addresses: {type: array, items: {type: string}}
        meta: {$ref: "#/components/schemas/Meta"}
    ParseResult:
      allOf:
        - $ref: "#/components/schemas/Result"
        - required: [chunks]
          properties:
            chunks: {type: array, items: {$ref: "#/components/schemas/Entity"}}
    CallResult:
      allOf:
        - $ref: "#/components/schemas/Result"
        - required: [turns]
          properties:
            turns: {type: array, items: {$ref: "#/components/schemas/Turn"}}
    StoredCall:
      type: object
      required: [call_id, created_at, updated_at, result]
      properties:
        call_id: {type: string}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        result: {$ref: "#/components/schemas/Result"}
    Desk:
      type: string
      minLength: 1
      maxLength: 128
      description: An id that a reviewer's page makes up for itself. A desk has one call at most
    ReviewScope:
      type: object
      properties:
        since: {type: string, format: date, description: "The first day, in Beijing"}
        until: {type: string, format: date, description: The last day}
        agent: {type: string, maxLength: 128, description: An empty one is the calls that name none}
    ReviewFilter:
      $ref: "#/components/schemas/ReviewScope"
      properties:
        queue:
          enum: [doubted, confirm, incomplete, accept, none, sample, settled]
          default: doubted
          description: >-
            The calls of a verdict that nobody has settled, of which `doubted` is
            `confirm` and `incomplete`; those of the sample that are still to be checked; or all others
        text: {type: string, maxLength: 200, description: Words that must all be in the call}
        newest_first: {type: boolean, default: false}
    ListedCall:
      type: object
      required: [call_id, began_at, agent, status, verdict, dismissed, formatted, doubts, missing,
                 settled, sampled, live, claimed_by]
      properties:
        call_id: {type: string}
        began_at: {type: string, format: date-time}
        agent: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        dismissed: {type: boolean}
        formatted: {type: [string, "null"]}
        doubts: {type: array, items: {$ref: "#/components/schemas/Doubt"}}
        missing: {type: array, items: {type: string}}
        settled: {type: boolean, description: It waits for nobody}
        sampled: {type: boolean, description: It was drawn and is still to be checked}
        live: {type: boolean, description: "It has not ended, and had a turn in the last two minutes"}
        claimed_by: {type: [string, "null"], description: Empty if the reviewer's token has no name}
    Counts:
      type: object
      required: [calls, verdicts, handed_over, checked, changed, sample_checked, sample_changed, fields]
      properties:
        calls: {type: integer}
        verdicts:
          type: object
          description: By the verdict before a person touched the address
          additionalProperties: {type: integer}
        handed_over: {type: integer}
        checked: {type: integer, description: "Accepted calls that a person edited, confirmed or dismissed"}
        changed: {type: integer, description: Those of them that a person changed or dismissed}
        sample_checked: {type: integer, description: Those of `checked` that were in a sample}
        sample_changed: {type: integer}
        fields:
          type: object
          description: "`changed` by field, with dismissals under `address`"
          additionalProperties: {type: integer}
