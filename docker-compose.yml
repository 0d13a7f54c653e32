# The five services. Only the page is published, and only to this machine. See docs/reference/cluster.md.
#
#   echo "XUNLU_TOKEN=$(openssl rand -hex 32)" > .env
#   docker compose up --build --detach
#
# The cluster profile adds PostgreSQL, two OpenSearch nodes and nginx, so that any service scales:
#
#   cat docker/cluster.env >> .env
#   echo "PGPASSWORD=$(openssl rand -hex 32)" >> .env
#   docker compose up --build --detach --scale index=2 --scale frontend=2

x-container: &container
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-settings: &settings
  XUNLU_HOST: 0.0.0.0
  XUNLU_NLP_ADDRESS: nlp:7051
  XUNLU_GEO_ADDRESS: geo:7052
  XUNLU_INDEX_ADDRESS: index:7053
  XUNLU_CRAWLER_ADDRESS: crawler:7054
  XUNLU_TOKEN: ${XUNLU_TOKEN:?put a secret in .env, as the top of docker-compose.yml shows}
  XUNLU_READ_TOKEN: ${XUNLU_READ_TOKEN:-}
  XUNLU_METRICS_PORT: ${XUNLU_METRICS_PORT:-}

x-database: &database
  XUNLU_DATABASE_URL: ${XUNLU_DATABASE_URL:-}
  PGPASSWORD: ${PGPASSWORD:-}

x-service: &service
  <<: *container
  build: .
  init: true

x-check: &check
  interval: 10s
  timeout: 10s
  start_period: 60s

x-cluster: &cluster
  <<: *container
  profiles: [cluster]
  depends_on:
    needs-cluster-env: &passed {condition: service_completed_successfully}

x-opensearch-settings: &opensearch-settings
  cluster.name: xunlu
  discovery.seed_hosts: opensearch-1:9300,opensearch-2:9300
  cluster.initial_cluster_manager_nodes: opensearch-1
  OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
  # The nodes are not published, so only these containers reach them.
  DISABLE_SECURITY_PLUGIN: "true"
  DISABLE_INSTALL_DEMO_CONFIG: "true"

x-opensearch: &opensearch
  <<: *cluster
  image: opensearchproject/opensearch:2.19.1
  ulimits:
    nofile: 65536
  healthcheck:
    <<: *check
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health"]

# A service's name leads to all its replicas, so each check blanks the address to ask its own.
services:
  nlp:
    <<: *service
    command: [serve, nlp]
    environment: *settings
    healthcheck:
      <<: *check
      test: [CMD, env, XUNLU_NLP_ADDRESS=, xunlu, ping, nlp]

  geo:
    <<: *service
    command: [serve, geo]
    environment:
      <<: [*settings, *database]
    volumes: ["geo:/data"]
    healthcheck:
      <<: *check
      test: [CMD, env, XUNLU_GEO_ADDRESS=, xunlu, ping, geo]

  index:
    <<: *service
    command: [serve, index]
    environment:
      <<: [*settings, *database]
      XUNLU_ENGINE: ${XUNLU_ENGINE:-}
      XUNLU_OPENSEARCH_URL: ${XUNLU_OPENSEARCH_URL:-}
    volumes: ["index:/data"]
    depends_on: [nlp]
    healthcheck:
      <<: *check
      test: [CMD, env, XUNLU_INDEX_ADDRESS=, xunlu, ping, index]

  crawler:
    <<: *service
    command: [serve, crawler]
    environment:
      <<: [*settings, *database]
      XUNLU_CONTACT: ${XUNLU_CONTACT:-}
      XUNLU_PROXY: ${XUNLU_PROXY:-}
    volumes: ["crawler:/data"]
    depends_on: [geo, index]
    healthcheck:
      <<: *check
      test: [CMD, env, XUNLU_CRAWLER_ADDRESS=, xunlu, ping, crawler]

  frontend:
    <<: *service
    command: [serve, frontend]
    environment:
      <<: *settings
      XUNLU_PAGE_URL: ${XUNLU_PAGE_URL:-}
      XUNLU_TIANDITU_KEY: ${XUNLU_TIANDITU_KEY:-}
    ports: ["127.0.0.1:${FRONTEND_PORT-8050}:8050"]
    depends_on: [geo, index]
    healthcheck:
      <<: *check
      test:
        - CMD
        - python
        - -c
        - import httpx; httpx.get("http://127.0.0.1:8050/healthz", trust_env=False).raise_for_status()

  # A profile cannot change the five's variables, so alone it would start servers that none uses.
  needs-cluster-env:
    profiles: [cluster]
    image: postgres:15
    environment: *database
    entrypoint:
      - sh
      - -c
      - |
        test -n "$$XUNLU_DATABASE_URL" -a -n "$$PGPASSWORD" && exit
        echo "Add docker/cluster.env and a PGPASSWORD to .env, as docs/reference/cluster.md shows." >&2
        exit 1

  proxy:
    <<: *cluster
    image: nginx:1.28-alpine
    volumes: ["./docker/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    ports: ["127.0.0.1:8050:8050"]
    depends_on:
      needs-cluster-env: *passed
      frontend: {condition: service_started}

  postgres:
    <<: *cluster
    image: postgres:15
    environment:
      POSTGRES_USER: xunlu
      POSTGRES_DB: xunlu
      POSTGRES_PASSWORD: ${PGPASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --dbname, "postgresql://xunlu@127.0.0.1:5432/xunlu"]

  opensearch-1:
    <<: *opensearch
    environment:
      <<: *opensearch-settings
      node.name: opensearch-1
    volumes: ["opensearch-1:/usr/share/opensearch/data"]

  opensearch-2:
    <<: *opensearch
    environment:
      <<: *opensearch-settings
      node.name: opensearch-2
    volumes: ["opensearch-2:/usr/share/opensearch/data"]

volumes:
  crawler:
  geo:
  index:
  opensearch-1:
  opensearch-2:
  postgres:
