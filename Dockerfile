# docker build -t tokcut . && docker run --rm -i -v tokcut:/state tokcut pipe < build.log
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm run build

FROM debian:bookworm-slim
COPY --from=build /source/build/out/tc /usr/local/bin/tokcut
RUN ln -s tokcut /usr/local/bin/tc && useradd --create-home tc && install -d -o tc -m 700 /state
USER tc
ENV TC_HOME=/state
ENTRYPOINT ["tc"]
