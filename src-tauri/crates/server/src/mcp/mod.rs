//! MCP, in both of its generations: sessions that open with `initialize`, and requests that stand alone.

mod client;
mod convert;
mod http;
mod overlong;
mod replay;
mod sessions;

pub use http::{PATH, router};

use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, DiscoverResult, ErrorCode,
    GetPromptRequestParams, GetPromptResponse, Implementation, InitializeRequestParams, InitializeResult,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sandtable_workbench::{Access, Agent, Failure};

use crate::Dispatcher;
use client::Client;
use http::Caller;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

type Context = RequestContext<RoleServer>;

/// Returns when the client has closed standard input. With `opens_roots`, the client's roots name workspaces.
pub async fn serve_stdio(dispatcher: Dispatcher, opens_roots: bool) -> std::io::Result<()> {
    let limit = dispatcher.workbench().max_request_bytes(false);
    let input = overlong::WithStandIns::new(tokio::io::stdin(), limit);
    let transport = AsyncRwTransport::new_server(input, tokio::io::stdout()).with_max_line_length(limit);
    match Handler::new(dispatcher, opens_roots).serve(transport).await {
        Ok(service) => service.waiting().await.map(drop).map_err(std::io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(std::io::Error::other(error)),
    }
}

struct Handler {
    dispatcher: Dispatcher,
    client: Client,
    opens_roots: bool,
}

impl ServerHandler for Handler {
    /// The instructions depend on who asks, and are added where that is known.
    #[expect(deprecated, reason = "clients of every revision but the latest use logging")]
    fn get_info(&self) -> ServerConfig {
        let capabilities =
            ServerCapabilities::builder().enable_tools().enable_resources().enable_prompts().enable_logging();
        ServerConfig::new(capabilities.build()).with_server_info(
            Implementation::new("sandtable", env!("CARGO_PKG_VERSION")).with_title("Sandtable"),
        )
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        let result = self.negotiate_initialize(&request)?;
        context.peer.set_peer_info(request);
        Ok(result.with_instructions(self.greet(&context).await?))
    }

    async fn discover(&self, context: Context) -> Result<DiscoverResult, ErrorData> {
        let info = self.get_info().with_instructions(self.greet(&context).await?);
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.ask(&context, |access| Ok(access.tools())).await?;
        Ok(ListToolsResult::with_all_items(tools.into_iter().map(convert::tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let started = Instant::now();
        if self.client.learn_roots(&context).await && self.opens_roots {
            self.ask(&context, |access| {
                access.open_roots();
                Ok(())
            })
            .await?;
        }
        let (agent, cancelled) = (self.agent(&context), self.cancellation(&context));
        let (name, arguments) = (request.name.clone(), request.arguments.unwrap_or_default());
        let call =
            self.dispatcher.run(move |workbench| Ok(workbench.call(&agent, &name, arguments, &cancelled)));
        let result = match with_progress(call, &request.name, &context).await {
            Ok(Some(result)) => result,
            Ok(None) => {
                let message =
                    format!("There is no tool named {}. `tools/list` gives the names.", request.name);
                return Err(ErrorData::invalid_params(message, None));
            }
            Err(failure) => convert::failed_call(&failure),
        };
        self.client.log_call(&context, &request.name, started.elapsed(), result.is_error).await;
        Ok(convert::tool_result(result, context.protocol_version().as_ref()).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let links = self.ask(&context, |access| Ok(access.resources())).await?;
        Ok(ListResourcesResult::with_all_items(links.into_iter().map(convert::link).collect()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let templates = self.dispatcher.workbench().resource_templates();
        Ok(ListResourceTemplatesResult::with_all_items(
            templates.into_iter().map(convert::template).collect(),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = request.uri.clone();
        let resource = self.ask(&context, move |access| access.read_resource(&uri)).await?;
        Ok(convert::resource(request.uri, resource).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let prompts = self.ask(&context, |access| access.prompts(None)).await?;
        Ok(ListPromptsResult::with_all_items(prompts.into_iter().map(convert::prompt).collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let workspace =
            request.arguments.and_then(|given| Some(given.get("workspaceId")?.as_str()?.to_owned()));
        let prompts = self.ask(&context, move |access| access.prompts(workspace.as_deref())).await?;
        let prompt = prompts.into_iter().find(|prompt| prompt.name == request.name.replace('_', "."));
        let unknown =
            || ErrorData::invalid_params("There is no such prompt. `prompts/list` gives the names.", None);
        Ok(convert::prompt_text(prompt.ok_or_else(unknown)?).into())
    }

    #[expect(deprecated, reason = "clients of every revision but the latest use logging")]
    async fn set_level(
        &self,
        request: rmcp::model::SetLevelRequestParams,
        _: Context,
    ) -> Result<(), ErrorData> {
        self.client.set_level(request.level);
        Ok(())
    }

    async fn on_custom_request(&self, request: CustomRequest, _: Context) -> Result<CustomResult, ErrorData> {
        if request.method != overlong::METHOD {
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None));
        }
        let mib = self.dispatcher.workbench().max_request_bytes(false) >> 20;
        let message =
            format!("The message is over {mib} MiB, so nothing was done. Send it in smaller parts.");
        Err(ErrorData::invalid_request(message, None))
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.client.forget_roots();
    }
}

impl Handler {
    fn new(dispatcher: Dispatcher, opens_roots: bool) -> Self {
        Self { dispatcher, client: Client::default(), opens_roots }
    }

    fn agent(&self, context: &Context) -> Agent {
        let name = context.client_info().map_or_else(|| "agent".to_owned(), |client| client.name);
        let known = Caller::of(context).map_or_else(|| Agent::on_stdio(&name), |caller| caller.agent.clone());
        known.through(&name, self.client.roots())
    }

    async fn ask<T: Send + 'static>(
        &self,
        context: &Context,
        question: impl FnOnce(Access) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ErrorData> {
        let agent = self.agent(context);
        self.dispatcher.run(move |workbench| question(workbench.access(&agent))).await.map_err(convert::error)
    }

    /// Gives the agent's instructions.
    async fn greet(&self, context: &Context) -> Result<String, ErrorData> {
        self.ask(context, |access| {
            access.greet();
            Ok(access.instructions())
        })
        .await
    }

    /// True once the client has cancelled the call or hung up, or the program is closing.
    fn cancellation(&self, context: &Context) -> impl Fn() -> bool + Send + Sync + 'static {
        let (request, caller, dispatcher) =
            (context.ct.clone(), Caller::of(context).cloned(), self.dispatcher.clone());
        move || {
            request.is_cancelled()
                || caller.as_ref().is_some_and(Caller::has_hung_up)
                || dispatcher.is_closing()
        }
    }
}

/// Tells a client that asked for progress how many seconds the call has run, which keeps it from timing out.
async fn with_progress<T>(call: impl Future<Output = T>, tool: &str, context: &Context) -> T {
    let Some(token) = context.meta.get_progress_token() else { return call.await };
    tokio::pin!(call);
    let mut elapsed = Duration::ZERO;
    loop {
        if let Ok(result) = tokio::time::timeout(PROGRESS_INTERVAL, &mut call).await {
            return result;
        }
        elapsed += PROGRESS_INTERVAL;
        let progress = ProgressNotificationParam::new(token.clone(), elapsed.as_secs_f64());
        let message = format!("{tool} has run for {} s", elapsed.as_secs());
        let _ = context.peer.notify_progress(progress.with_message(message)).await;
    }
}
