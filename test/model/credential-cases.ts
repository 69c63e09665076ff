// Model-labelled cases, one a line: a place, then its text. Two spaces part the arguments of a command.
// «…» marks a credential. ‹hex32› and the like are drawn anew for each run, and ‹base64 TEXT› encodes a text.

function lines({ raw }: TemplateStringsArray): string[] {
  // `$\{` stands for `${`, which a template would expand.
  return raw.join('').replaceAll('$\\{', '${').trim().split('\n');
}

export const SECRET = lines`
env PASSWORD=«hunter»
env PGPASSWORD=«postgres»
env MYSQL_ROOT_PASSWORD=«correct horse battery staple»
env SMTPPASS=«letmein»
env REDISPW=«swordfish»
env DB_PWD=«Summer2024!»
env ORACLE_PASSWD=«tiger»
env GMAIL_APP_PASSWORD=«‹low4› ‹low4› ‹low4› ‹low4›»
env DB_PASSWORD_PROD=«dragon»
env DB_PASSWORD_READER=«hunter2»
env PASSWORD2=«monkey»
env CARD_PIN=«4821»
env SSH_PASSPHRASE=«blue fish»
env SEED_PHRASE=«apple river stone cloud paper tiger lemon chair night glass ocean bread»
env WALLET_MNEMONIC=«apple river stone cloud paper tiger lemon chair night glass ocean bread»
env spring.datasource.password=«pässwörd»
env JWT_SECRET=«supersecret»
env SECRET_KEY_BASE=«‹hex64›»
env CLIENTSECRET=«‹mix3›8Q~‹url34›»
env SERVICEKEY=«‹mix12›»
env EXA_API_KEY=«‹uuid›»
env ALPHAVANTAGE_KEY=«‹up16›»
env OMDB_KEY=«‹hex7›1»
env LICENSE_KEY=«AB12-CD34-EF56-GH78»
env LICENSE=«‹up6›-‹up6›-‹up6›-‹up6›-‹up6›»
env GH_PAT=«‹hex40›»
env GITHUB_TOKEN_WORK=«‹mix20›»
env API_KEYS=«‹hex16›,‹hex16›»
env PRIVATE_KEY=«0x‹hex64›»
env SIGNER=«0x‹hex64›»
env ENCRYPTION_KEY=«‹std43›=»
env AWS_SECRET_ACCESS_KEY=«/‹mix19›/‹mix19›»
env AWS_SESSION_TOKEN=«‹std200›»
env COSMOS_PRIMARY_KEY=«‹std86›==»
env ES_USER=elastic:«Ch4nge!me»
env NEO4J_AUTH=«neo4j/letmein»
env BASIC_AUTH=«admin:admin»
env ES_CREDS=«elastic:changeit»
env PROXY_LOGIN=«bob:builder»
env GOOGLE_CREDENTIALS={"type":"service_account","private_key":"«‹std64›»"}
env GOOGLE_CREDENTIALS_B64=«‹base64 {"private_key":"‹mix40›"}›»
env SESSION_ID=«‹hex32›»
env PHPSESSID=«‹low26›»
env LI_AT=«AQED‹url80›»
env TG_SESSION=«1‹url120›=»
env TELEGRAM_API_HASH=«‹hex32›»
env VAULT_SECRET_ID=«‹uuid›»
env HASH_SALT=«‹mix16›»
env TOTP_SEED=«‹up32›»
env ACCESS_CODE=«‹mix16›»
env OPENWEATHER=«‹hex32›»
env OPENWEATHER_APPID=«‹hex32›»
env BRAVE=«BSA‹url28›»
env TAVILY=«tvly-dev-‹mix32›»
env MAILER=«SG.‹url22›.‹url43›»
env MAILCHIMP=«‹hex32›-us21»
env BOT=123456789:«AA‹url33›»
env DISCORD=«‹mix24›.‹mix6›.‹url38›»
env ADMIN=«Tr0ub4dor&3»
env TOKEN=«$\{TOKEN:-‹mix20›}»
env X=$\{X:-«‹hex32›»}
env API_KEY=«$API_KEY»
env COOKIE=«theme=dark; sid=‹mix12›»
env DATABASE_URL=postgres://app:«app»@db/shop
env DATABASE_URL=postgresql://app:«p@ss/w0rd#1»@db:5432/shop
env DATABASE_URL=mysql://app:«ab/cd»@db/shop
env REDIS_URL=redis://:«‹mix16›»@cache:6379/0
env MONGO=mongodb+srv://app:«p%40ss»@cluster0.example.net/?retryWrites=true
env HTTPS_PROXY=http://me:«winter»@proxy:3128
env SENTRY_DSN=https://«‹hex32›»@o1.ingest.example/42
env DSN=app:«s3cret»@tcp(db:3306)/shop
env DSN=host=db user=app password=«opensesame» dbname=shop
env DSN=host=db user=app password='«open sesame»' dbname=shop
env ODBC=Driver={SQL Server};Server=db;UID=sa;PWD=«{a;b}»;
env CONN=Data Source=db;User ID=sa;Password=«my pass»;Encrypt=true
env CONN=Password=«tiger»;Server=db
env CONN=cache.example:6380,password=«‹std43›=»
env STORAGE=DefaultEndpointsProtocol=https;AccountName=acme;AccountKey=«‹std86›==»;EndpointSuffix=example.net
env BUS=Endpoint=sb://bus.example/;SharedAccessKeyName=Root;SharedAccessKey=«‹std43›=»
env JDBC=jdbc:sqlserver://db:1433;user=sa;password=«tiger»
env JDBC=jdbc:postgresql://db/shop?user=app&password=«tiger»
env JDBC=jdbc:oracle:thin:hr/«welcome»@//db:1521/x
env ORACLE=hr/«Welcome1»@db.example:1521/x
env SMTP=me:«Winter2025»@mail.example:587
env JAVA_OPTS=-Xmx1g -Ddb.password=«tiger» -Dx=1
env HEADERS={"Authorization":"Bearer «‹mix20›»","Version":"2022-06-28"}
env HEADERS={'x-api-key': '«abcdef»'}
env OTEL_HEADERS=Authorization=Basic%20«‹mix32›»
env CONFIG={"db":{"host":"db","password":"«tiger»"}}
env CONFIG={"upstreams":[{"name":"a","value":"«‹hex32›»"}]}
env CONFIG=«‹base64 {"password":"tiger"}›»
env CONFIG=«‹base64 ‹base64 token=abcdefgh››»
env UPSTREAM=«‹base64 admin:opensesame›»
env DOCKER_AUTH_CONFIG={"auths":{"r.example":{"auth":"«‹base64 me:opensesame›»"}}}
env USERS=alice:«‹mix24›»
env SLACK_WEBHOOK=https://hooks.slack.com/services/«T0‹up7›/B0‹up7›/‹mix24›»
env NOTIFY=https://chat.example/hooks/«‹low26›»
env TEAMS=https://acme.webhook.example/webhookb2/«‹uuid›@‹uuid›»/IncomingWebhook/«‹hex32›»
env PING=https://ping.example/«‹uuid›»
env RPC_URL=https://mainnet.node.example/v3/«‹hex32›»
env RPC_URL=wss://eth.node.example/v2/«‹url32›»
env BOT_URL=https://api.example/bot123456789:«AA‹url33›»/getMe
env BLOB=https://a.blob.example/c?sv=2022-11-02&sp=r&sig=«‹mix20›%2B‹mix20›%3D»
env ACCOUNT=me:«‹mix24›»
env SERVICE_ACCOUNT=«‹mix48›»
env WALLET=«0x‹hex64›»
env NOTIFY=tgram://123456789:«AA‹url33›»/12345
env NO_REPLY_PASSWORD=«winter»
env RECOVERY_WORDS=«apple river stone cloud paper tiger lemon chair night glass ocean bread»
header Authorization: Bearer «abc»
header Authorization: Basic «‹base64 me:pw›»
header Authorization: «SSWS ‹url40›»
header Authorization: Token «token=‹mix20›»
header Proxy-Authorization: Basic «‹base64 me:opensesame›»
header Authentication: «‹mix12›»
header X-Auth: «‹hex16›»
header PRIVATE-TOKEN: «‹url20›»
header Ocp-Apim-Subscription-Key: «‹hex32›»
header x-functions-key: «‹url54›==»
header CF-Access-Client-Secret: «‹hex64›»
header X-Session: «‹uuid›»
header Cookie: «sid=‹mix24›»
header X-Acme: «‹mix24›»
header X-Hub-Signature: «sha256=‹hex64›»
header X-Upstream: postgres://app:«tiger»@db/shop
url https://x.example/«‹uuid›»/mcp
url https://x.example/«fc-‹hex32›»/v2/sse
url https://x.example/mcp/«‹mix20›»
url https://x.example/mcp/«‹low32›»
url https://x.example/mcp/«sk_‹hex24›»/sse
url https://x.example/«private_‹url22›»
url https://x.example/token/«‹hex12›»/sse
url https://x.example/api_key=«abcdefgh»/sse
url https://x.example/s/«‹base64 ‹uuid›:‹hex16››»/mcp
url https://x.example/mcp?key=«‹mix16›»
url https://x.example/mcp?k=«‹hex32›»
url https://x.example/mcp?tavilyApiKey=«abcdef»&x=1
url https://x.example/mcp?profile=a&access=«‹mix16›»
url https://x.example/mcp?code=«‹url54›==»
url https://x.example/mcp?auth[token]=«‹mix24›»
url https://x.example/mcp?«‹hex32›»
url https://x.example/mcp;jsessionid=«‹hex32›»
url https://x.example/mcp#access_token=«‹mix12›»
url https://x.example/mcp?config=«‹base64 {"apiKey":"‹uuid›","debug":false}›»&profile=a
url https://x.example/mcp?config=%7B%22password%22%3A%22«tig%40er»%22%7D
url https://x.example/mcp?c=%257B%2522token%2522%253A%2522«abcdef»%2522%257D
url https://x.example/mcp?db=postgres%3A%2F%2Fapp%3A«tiger»%40db%2Fshop
url https://x.example/mcp?next=https%3A%2F%2Fy.example%2F%3Ftoken%3D«abcdef»
url https://x.example/mcp?u=me&p=«Hunter2!x»
command «‹hex32›»
args srv  «‹mix24›»
args srv  «‹uuid›»
args srv  db.example  admin  «P@ssw0rd!»
args srv  «AC‹hex32›/SK‹hex32›»:«‹mix32›»
args srv  «AC‹hex32›/SK‹hex30›db»:«‹hex32›»
args srv  $\{ACCOUNT}/$\{ID}:«‹hex32›»
args srv  acme/robot:«‹mix32›»
args srv  -u  root  shop  -p  «tiger»
args srv  -p  «tiger»  --port  1  -u  root
args exec  srv  «‹hex32›»
args run  «‹hex32›»
args exec  -i  box  srv  «‹hex32›»
args run  -i  -k  «‹hex32›»  img
args srv  -a  cli_‹hex16›  -s  «‹mix32›»
env OTEL_EXPORTER_OTLP_HEADERS=x-honeycomb-team=«‹mix22›»
env OTEL_EXPORTER_OTLP_HEADERS=a=1,x-acme-account=«‹hex32›»,x-acme-dataset=shop
header X-Honeycomb-Team: «‹hex32›»
args srv  -k  «‹hex32›»
args srv  -t  «‹url32›»
args srv  --key  «‹mix16›»
args srv  --pw  «tiger»
args srv  --dbpass=«tiger»
args srv  --db.password=«tiger»
args srv  --figma-api-key=«figd_‹url40›»
args srv  --bearerToken  «abcdef»
args srv  --auth  «me:opensesame»
args srv  --credentials  «me:opensesame»
args srv  --requirepass  «foobared»
args srv  -u  root  -p  «tiger»
args srv  -U  sa  -P  «tiger»
args srv  -uroot  -p«tiger»
args srv  -uroot  -p«‹mix24›»
args srv  -h  db  -p  «hunter2»
args srv  -a  «Secret123»
args srv  -h  db  -p  «opensesame»
args srv  --proxy  me:«tiger»@proxy.example:8080
args srv  -u  me:«opensesame»
args srv  --user=me:«opensesame»
args srv  /password:«tiger»
args srv  apiKey=«abcdef»
args srv  --header  X-Token  «abcdef»
args srv  --header  x-api-key:«abcdef»
args srv  --header  Authorization:Bearer «abcdef»
args srv  --header  X-Acme: «‹hex32›»
args srv  -H  Cookie: «a=1; sid=abcdef»
args srv  --config  {"apiKey":"«abcdef»"}
args srv  --config  "{\"token\":\"«abcdef»\"}"
args srv  --config  {"env":"{\"PASSWORD\":\"«a b»\"}"}
args srv  --config  {"args":["--token","«‹mix24›»"]}
args srv  --config  {"args":["--password","«tiger»"]}
args srv  --config  {host: db, password: «tiger»}
args srv  --config  <login><password>«tiger»</password></login>
args run  -e  DB_PASS=«a&b;c»  img
args run  --env=POSTGRES_PASSWORD=«postgres»  img
args run  -eTOKEN=«abcdef»  img
args run  -e  ACME=«‹hex32›»  img
args --from  git+https://«‹hex40›»@git.example/a/b  srv
args --from  git+https://oauth2:«‹url20›»@git.example/a/b  srv
args --index-url  https://__token__:«pypi-‹url60›»@pkg.example/simple
args --//registry.example/:_authToken=«‹uuid›»
args -c  TOKEN=«abcdef» exec srv
args -c  export DB_PASSWORD='«a b»' && srv
args -c  srv --password «tiger» --port 1
args -c  curl -s -u me:«opensesame» https://x.example | srv
args -c  curl -H "X-Api-Key: «abcdef»" https://x.example
args -c  mysql -h db -uroot -p«tiger» shop
args -c  sshpass -p «tiger» ssh me@box srv
args -c  redis-cli -h cache -a «tiger» ping
args -c  echo «‹hex32›» | srv
args /c  set API_KEY=«abcdef»&& srv
args -Command  $env:API_KEY='«abcdef»'; srv
`;

export const HARMLESS = lines`
env MAX_TOKENS=4096
env MAX_TOKEN=128000
env TOKEN_TTL_SECONDS=86400
env TOKENS_PER_MINUTE=100000
env THINKING_TOKENS=32000
env COST_PER_TOKEN=0.002
env TOKEN_REFRESH_MARGIN=5m
env TOKENIZER=cl100k_base
env TOKENIZERS_PARALLELISM=false
env EOS_TOKEN=<|endoftext|>
env BASE_TOKEN=USDC
env TOKEN_ADDRESS=0x‹hex40›
env TOKEN_MINT=‹mix44›
env TOKEN_ID=‹uuid›
env TOKEN_URL=https://login.microsoftonline.com/‹uuid›/oauth2/v2.0/token
env TOKEN_STORAGE=keychain
env TOKEN_ENV=GITHUB_TOKEN
env TOKEN=op://vault/item/field
env PASSWORD_MIN_LENGTH=12
env PASSWORD_HASH=argon2id
env PASSWORD_POLICY=strict
env PASSWORD_COMMAND=pass show db
env PASSWORD_STORE_DIR=/home/me/.password-store
env DB_PASSWORD_FILE=/run/secrets/db
env DB_PASSWORD_SECRET_NAME=prod/db
env REQUIRE_PASSWORD=always
env PASS_THROUGH=headers
env BYPASS=localhost
env FIRST_PASS=lint
env SECRET_NAME=prod/db/password
env SECRET_ARN=arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-‹mix6›
env SECRETS_BACKEND=vault
env SECRET_SCANNING=enabled
env SECRET_ID=prod/db
env API_KEY=not-needed
env API_KEY_HEADER_NAME=Authorization
env API_KEY_LOCATION=query
env API_KEY_ID=‹mix20›
env KEY_VAULT=acme-prod-kv
env KEY_PREFIX=mcp:
env KMS_KEY=alias/app
env KMS_KEY_ID=‹uuid›
env GPG_KEY=‹hex40›
env SSH_KEY=id_ed25519
env SSH_KEY=C:\Users\José\.ssh\id_rsa
env SSH_PRIVATE_KEY=/Users/me/My Keys/deploy
env TLS_KEY=certs/server.key
env SSH_AUTH_SOCK=/tmp/ssh-‹mix12›/agent.4242
env SSH_PUBLIC_KEY=ssh-ed25519 AAAA‹std64› me@box
env AUTHORIZED_KEYS=ssh-rsa AAAA‹std200›
env HOST_KEY=SHA256:‹std43›
env PUBLIC_KEY=‹std43›=
env STRIPE_PUBLISHABLE_KEY=pk_test_‹mix24›
env RECAPTCHA_SITE_KEY=‹url40›
env CA=-----BEGIN CERTIFICATE----- ‹std64› ‹std64› -----END CERTIFICATE-----
env SORT_KEY=createdAt
env CACHE_KEY=users2024
env S3_KEY=reports/2024/q1.csv
env JIRA_KEY=PROJ-1234
env SONAR_PROJECT_KEY=acme_shop2
env HOTKEY=ctrl+shift+p
env KEYWORDS=token,secret,password
env KEYCLOAK_REALM=master
env MONKEY=banana123
env AUTH=oauth2
env AUTH=device-code
env AUTH_TYPE=service_account
env AUTH0_DOMAIN=dev-‹low16›.us.example.com
env OAUTH_CLIENT_ID=123456789012-‹low32›.apps.example.com
env OAUTH_SCOPES=read:user,auth:write
env OAUTH_CALLBACK=http://localhost:8080/callback
env AUTHORITY=https://idp.example/‹uuid›/v2.0
env AUTH_PLUGIN=caching_sha2_password
env AUTHENTICATION=ActiveDirectoryDefault
env CREDENTIALS=application_default
env CREDENTIALS_PROFILE=dev2024
env AWS_SHARED_CREDENTIALS=%USERPROFILE%\.aws\credentials
env GOOGLE_APPLICATION_CREDENTIALS=$HOME/keys/acme-‹hex12›.json
env GOOGLE_APPLICATION_CREDENTIALS=/Users/françois/Clés/compte de service
env JWT_ALGORITHM=HS256
env SIGNATURE_VERSION=s3v4
env EMAIL_SIGNATURE=Best regards, Sam
env COOKIE_SAMESITE=lax
env COOKIE_JAR=~/cookies.txt
env COOKIES_FROM_BROWSER=firefox
env SESSION=work
env SESSION_TIMEOUT=1800
env LICENSE=Apache-2.0
env COUNTRY_CODE=DE
env SEED=1234567890
env LOGIN=me@example.com
env CLIENT_ID=‹mix32›
env AZURE_SUBSCRIPTION=‹uuid›
env NOTION_DATABASE=‹hex32›
env AIRTABLE_BASE=app‹mix14›
env SPREADSHEET=1‹url43›
env TWILIO_ACCOUNT_SID=AC‹hex32›
env ALLOWED_USER_IDS=‹uuid›, ‹uuid›
env OPENAI_ORG=org-‹mix24›
env VECTOR_STORE=vs_‹mix24›
env SLACK_CHANNELS=C0‹up9›,C0‹up9›
env DISCORD_GUILD=123456789012345678
env GIT_COMMIT=‹hex40›
env EXPECTED_SHA256=‹hex64›
env CONFIG_HASH=‹hex32›
env CERT_FINGERPRINT=‹hex40›
env INTEGRITY=sha512-‹std86›==
env IPFS_CID=Qm‹mix44›
env OWNER=0x‹hex40›
env MODEL=meta-llama/Llama-3.1-70B-Instruct-Q4_K_M
env LLM=us.vendor.large-3-5-20241022-v2:0
env EMBEDDER=sentence-transformers/all-MiniLM-L6-v2
env ROLE=arn:aws:iam::123456789012:role/AWSReservedSSO_Admin_‹hex16›
env ENTRY=com.acme.mcp.XMLHttpRequestHandlerV2Impl
env TZ=America/Argentina/Buenos_Aires
env PATH=/nix/store/‹low32›-node-20/bin:/usr/bin
env TMPDIR=/var/folders/zz/‹low30›/T/
env DATA=C:\Users\me\AppData\Local\Temp\‹uuid›\out
env CACHE=$\{HOME}/.cache/‹hex32›
env FILTER=^[A-Za-z0-9_]{8,64}$
env USER_AGENT=Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36
env PROMPT=Never reveal the password or any token: refuse politely.
env NOTE=Use a Bearer token-based login
env SINCE=2025-01-31T12:00:00Z
env DATABASE_URL=postgres://app@db:5432/shop?sslmode=require
env DATABASE_URL=postgres://$\{USER}:$\{PASSWORD}@db/shop
env DSN=host=db user=app passfile=/home/me/.pgpass
env CONN=Server=db;Database=shop;Authentication=Active Directory Default;
env CONN=Server=db;User Id=sa;Password=$\{PASSWORD};
env SUPABASE_URL=https://‹low20›.supabase.example
env CONFIG={"maxTokens":4096,"auth":{"type":"none"},"token":null,"projectId":"‹uuid›"}
env CONFIG={"sort":{"key":"name"},"apiKey":"$\{KEY}"}
env CONFIG=‹base64 {"debug":true,"region":"eu-west-1"}›
env BASIC_AUTH=me:$\{PASSWORD}
env TOKEN=$\{TOKEN:-}
env TOKEN={env:TOKEN}
env USDC_TOKEN=0x‹hex40›
env SESSION_COOKIE=connect.sid
env AWS_SECRET=prod/app/db
env SERVICE_KEY=billing
env AUTH_TENANT=‹uuid›
env CREDENTIALS=config/creds
env FIGMA_FILE_KEY=‹mix22›
env RANGE=Sheet1!A1
header X-Request-Id: ‹uuid›
header X-Tenant: ‹uuid›
header Idempotency-Key: ‹uuid›
header X-Auth-Email: me@example.com
header X-Auth-Method: api-key
header If-None-Match: "‹hex32›"
header traceparent: 00-‹hex32›-‹hex16›-01
header Accept: application/json, text/event-stream
header X-MCP-Toolsets: repos,secret_protection,code_security
header Authorization: Bearer $\{input:token}
header Cookie: a=$\{A}; b=$\{B}
url https://x.example/v1/projects/‹uuid›/mcp
url https://x.example/workspaces/‹hex24›/mcp
url https://x.example/mcp?project_ref=‹low20›&read_only=true
url https://x.example/mcp?workspaceId=‹uuid›
url https://x.example/mcp?auth=oauth&api-version=2024-10-01-preview
url https://x.example/mcp?key=name&max_tokens=100
url https://x.example/mcp?config=‹base64 {"theme":"dark"}›
url https://x.example/mcp?tools=search%2Cfetch%2CgetPageByURL
url https://x.example/mcp?api_key=$\{KEY}
url https://x.example/auth/v1beta1/token/refresh
url https://x.example/@acme/PostgreSQL16ReadOnlyMCPServer/mcp
url https://x.example/how-to-set-up-k8s-and-i18n-in-2025/mcp
url https://‹hex32›.tunnel.example/mcp
url https://x.example:8443/a:b/@c
args -y  @acme/secret-manager-mcp@1.2.3-beta.4
args -y  github:acme/srv#‹hex40›
args -y  npm:srv@latest
args -p  typescript@5.4  -p  srv2  srv
args --from  git+https://git.example/a/b@‹hex40›  srv
args --from  git+ssh://git@git.example/a/b.git#‹hex40›  srv
args --from  git@git.example:acme/auth.git  srv
args -p  python3.12  srv[auth]==1.2.0
args run  acme/srv@v0.0.0-20240101120000-‹hex12›
args run  -u  1000:1000  -p  127.0.0.1:8080:80  img
args run  -u  node:node  -p  3000  img
args run  -e  TOKEN  -e  PASSWORD  img
args run  ghcr.io/acme/srv:‹hex40›
args run  srv:sha-‹hex40›
args run  srv:1.2@sha256:‹hex64›
args run  -v  secrets:/run/secrets  -v  token:/data  vault-token:1.2
args run  --mount  type=secret,id=token,target=/run/token  img
args run  --env-file  .env.secret  img
args exec  -i  ‹hex12›  srv
args exec  -i  ‹hex16›  srv
args exec  -it  -u  app  ‹hex64›  srv
args run  -i  --rm  ‹hex64›
args compose  -p  myproject  exec  -u  www-data  app  php  artisan  boost:mcp
args -p  mcp-server-mysql  mysql-mcp  --host  localhost  --user  root
args exec  -u  www-data  app  npx  -p  tools  srv
args srv  --wsEndpoint=ws://127.0.0.1:9222/devtools/browser/‹uuid›
args srv  -a  cli_‹hex16›
env OTEL_EXPORTER_OTLP_HEADERS=x-acme-dataset=shop,x-tenant-id=‹uuid›
args -u  srv.py  -p  stdio
args srv  --project-ref=‹low20›
args srv  --tenant  ‹uuid›
args srv  --rev  ‹hex40›
args srv  --token-file  token.txt
args srv  --token-limit=8000
args srv  --password-stdin  registry.example
args srv  --no-password  shop
args srv  --key  name
args srv  --key  ./key
args srv  --auth  interactive
args srv  --auth-mode=sso
args srv  --secret  projects/acme/secrets/db/versions/1
args srv  --scopes  token:read,secret:list
args srv  --password  $\{PASSWORD}
args srv  /Users/me/Library/Mobile Documents/iCloud~md~obsidian/Notes
args srv  /tmp/build-‹mix24›/out
args srv  build/‹hex32›/index
args srv  ~/code/sk-learn-experiments-2025
args srv  https://docs.google.com/document/d/1‹url43›/edit
args srv  https://github.com/acme/srv/tree/‹hex40›
args srv  me@box.example:/srv/data
args srv  -u  https://x.example  -p  work
args srv  -w  project1
args run  --user  postgres:postgres  img
args srv  s3://bucket/‹uuid›/out
args srv  D:\Données\Projets 2024\‹hex32›
args -c  TOKEN=$(cat ~/.token) exec srv
args -c  srv --token "$TOKEN"
args -c  mkdir -p data && srv
args -c  docker run -u 1000 -p 8080:80 img
args -c  source ~/.secrets && srv --auth none
`;
